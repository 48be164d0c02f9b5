export * from '../../dev/support/builds';
