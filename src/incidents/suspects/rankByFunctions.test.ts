import { rankByFunctions } from './rankByFunctions';

const FILE = 'staging/src/k8s.io/apiserver/pkg/storage/cacher/cacher.go';
const grown = {
  name: 'k8s.io/apiserver/pkg/storage/cacher.(*Cacher).List.func',
  file: '/go/src/k8s.io/kubernetes/vendor/k8s.io/apiserver/pkg/storage/cacher/cacher.go',
  callers: [{ name: 'k8s.io/kubernetes/pkg/registry.Serve', file: 'k8s.io/kubernetes/pkg/registry/serve.go' }],
};

const touching = (title: string, path: string, ...functions: string[]) => ({
  title,
  why: 'By its words.',
  touches: [{ path, functions }],
});

test('the function goes before its file, that before its callers, and the others keep their order', () => {
  const candidates = [
    touching('a namesake', 'pkg/kubelet/cacher/cacher.go', 'Cacher.List'),
    touching('unrelated', 'pkg/proxy/sync.go', 'Sync'),
    touching('the caller', 'pkg/registry/serve.go', 'Serve'),
    touching('the file', FILE, 'Store.List'),
    touching('the function', FILE, 'Cacher.List'),
  ];
  expect(rankByFunctions(candidates, [grown]).map(({ title, why }) => [title, why])).toEqual([
    ['the function', 'Changes cacher.(*Cacher).List.func, which grew.'],
    ['the file', 'Changes cacher.go, the file of cacher.(*Cacher).List.func, which grew.'],
    ['the caller', 'Changes registry.Serve, through which cacher.(*Cacher).List.func grew.'],
    ['a namesake', 'By its words.'],
    ['unrelated', 'By its words.'],
  ]);
});

test("a function of no known file is in no commit's", () => {
  const candidates = [touching('first', 'a.go', 'Run'), touching('second', 'b.go', 'List')];
  expect(rankByFunctions(candidates, [{ name: 'List', file: '', callers: [] }])).toEqual(candidates);
});
