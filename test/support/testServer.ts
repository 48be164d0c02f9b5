export * from '../../dev/support/testServer';
