// Imports point left, those of types too: a folder may import only the folders before it.
const ORDER = [
  ...['model', 'analysis', 'storage', 'formats', 'names', 'results', 'perfdash', 'series', 'descheduler'],
  ...['incidents', 'check', 'release', 'explain', 'answers', 'report', 'commands', 'alerting'],
  ...['grafana', 'node', 'indexer', 'server', 'cli'],
];

const pointsLeft = ORDER.map((folder, position) => ({
  name: 'imports-point-left',
  severity: 'error',
  from: { path: `^src/${folder}/` },
  to: { pathNot: `^src/(${ORDER.slice(0, position + 1).join('|')})/` },
}));

module.exports = {
  forbidden: [{ name: 'no-circle', severity: 'error', from: {}, to: { circular: true } }, ...pointsLeft],
  options: { tsPreCompilationDeps: true, includeOnly: '^src/', exclude: '\\.test\\.tsx?$' },
};
