export * from '../../dev/support/perftrends';
