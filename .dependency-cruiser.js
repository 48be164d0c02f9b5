// ESLint's rule against cycles does not follow imports of types, and this does.
module.exports = {
  forbidden: [{ name: 'no-circle', severity: 'error', from: {}, to: { circular: true } }],
  options: { tsPreCompilationDeps: true, includeOnly: '^src/', exclude: '\\.test\\.tsx?$' },
};
