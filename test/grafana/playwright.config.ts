import { defineConfig } from '@playwright/test';
import { dirname, join } from 'node:path';
import preview from '../../playwright.config';

/** For the compose stack's Grafana. `@grafana/plugin-e2e` signs in first, as admin. */
export default defineConfig({
  timeout: preview.timeout,
  expect: preview.expect,
  outputDir: '../../test-results',
  use: { ...preview.use, reuseContext: false, baseURL: process.env.GRAFANA_URL ?? 'http://127.0.0.1:3000' },
  projects: [
    { name: 'auth', testDir: join(dirname(require.resolve('@grafana/plugin-e2e')), 'auth'), testMatch: /.*\.js/ },
    { name: 'smoke', testDir: '.', use: { storageState: 'playwright/.auth/admin.json' }, dependencies: ['auth'] },
  ],
});
