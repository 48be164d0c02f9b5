export * from '../../dev/support/servedFiles';
