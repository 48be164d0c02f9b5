export * from '../../dev/support/programs';
