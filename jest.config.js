const { grafanaESModules, nodeModulesToTransform } = require('./.config/jest/utils');

process.env.TZ = 'UTC';

const esModules = [
  ...grafanaESModules,
  ...['@grafana/plugin-ui', '@react-hookz/web', '@ver0/deep-equal', '@exodus/bytes', '@noble/hashes'],
  ...[
    'hyparquet',
    'hyparquet-writer',
    'd3-array',
    'internmap',
    'p-limit',
    'quickselect',
    'yocto-queue',
    'p-retry',
    'is-network-error',
  ],
  ...['htmlparser2', 'entities', 'domhandler', 'domutils', 'domelementtype', 'dom-serializer'],
];

const common = {
  transform: {
    '^.+\\.(m?js|tsx?)$': [
      '@swc/jest',
      { sourceMaps: 'inline', jsc: { target: 'es2022', parser: { syntax: 'typescript', tsx: true } } },
    ],
  },
  transformIgnorePatterns: [nodeModulesToTransform(esModules)],
  modulePathIgnorePatterns: ['<rootDir>/.cache', '<rootDir>/dist'],
};

module.exports = {
  testTimeout: 120_000,
  projects: [
    {
      ...common,
      displayName: 'engine',
      testMatch: ['<rootDir>/{src,test,dev}/**/*.test.ts'],
      testPathIgnorePatterns: ['/src/grafana/', '\\.(servers|release)\\.test\\.ts$'],
    },
    {
      ...common,
      displayName: 'editors',
      testMatch: ['<rootDir>/src/grafana/**/*.test.{ts,tsx}'],
      testEnvironment: '<rootDir>/test/jest/browserEnvironment.js',
      setupFilesAfterEnv: ['<rootDir>/test/jest/browserSetup.js'],
      moduleNameMapper: {
        'react-inlinesvg': '<rootDir>/.config/jest/mocks/react-inlinesvg.tsx',
        '\\.css$': '<rootDir>/test/jest/emptyModule.js',
      },
    },
    // These need programs besides Node: nginx, rclone, Prometheus, Alertmanager.
    { ...common, displayName: 'servers', testMatch: ['<rootDir>/{src,test,dev}/**/*.servers.test.ts'] },
    // These take minutes, and run before a release.
    { ...common, displayName: 'release', testMatch: ['<rootDir>/{src,test,dev}/**/*.release.test.ts'] },
  ],
};
