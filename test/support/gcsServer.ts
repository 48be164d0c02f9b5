export * from '../../dev/support/gcsServer';
