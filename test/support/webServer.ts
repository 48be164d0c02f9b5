export * from '../../dev/support/webServer';
