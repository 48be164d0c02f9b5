import { defineConfig } from 'eslint/config';
import { builtinModules } from 'node:module';
import grafanaConfig from './.config/eslint.config.mjs';

const tests = ['**/*.test.{ts,tsx}'];
const grafana = {
  regex: '^(@grafana/|@emotion/|react($|[-/])|rxjs)|/grafana/',
  message: 'Only src/grafana imports Grafana or React.',
};
const node = {
  regex: `^(node:|(${builtinModules.join('|')})$)|/(node|cli|indexer|server)/`,
  message: 'Only src/node, indexer, server and cli import Node.',
};
const forbid = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });

export default defineConfig([
  { ignores: ['dist/', 'lib/', 'demo/', 'demo-index/', '.cache/', '.config/', 'test-results/', 'playwright-report/'] },
  ...grafanaConfig,
  {
    files: tests,
    languageOptions: { parserOptions: { project: null } },
    rules: { '@typescript-eslint/no-deprecated': 'off' },
  },
  {
    files: ['**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/no-explicit-any': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: tests,
    rules: {
      ...forbid(grafana, node),
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  { files: ['src/grafana/**/*.{ts,tsx}', 'src/module.ts'], ignores: tests, rules: forbid(node) },
  { files: ['src/{node,cli,indexer,server}/**/*.ts', 'src/index.ts'], ignores: tests, rules: forbid(grafana) },
  // Playwright's fixtures call a function named `use`.
  { files: ['test/{e2e,grafana}/**'], rules: { 'react-hooks/rules-of-hooks': 'off' } },
]);
