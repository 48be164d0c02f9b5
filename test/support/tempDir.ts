export * from '../../dev/support/tempDir';
