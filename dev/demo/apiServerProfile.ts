/** The CPU profile of a made-up API server. */
import { pprofFile, type Frame } from '../support/pprofFile';
import { jitter } from './chance';
import type { DemoRun } from './demoRuns';
import { olderRegression } from './plot';

const own = (folder: string, file: string, name: string): Frame => ({
  name: `example.com/apiserver/pkg/${folder}.${name}`,
  file: `/build/apiserver/pkg/${folder}/${file}.go`,
});
const ofGo = (name: string, file: string): Frame => ({ name, file: `/usr/local/go/src/${file}.go` });

const request = [ofGo('net/http.(*conn).serve', 'net/http/server'), own('server', 'handler', '(*Handler).ServeHTTP')];
const list = [...request, own('handlers', 'list', 'ListResource')];
const create = [...request, own('handlers', 'create', 'CreateResource')];
const fromCache = [...list, own('cacher', 'cacher', '(*Cacher).List')];
const filter = own('cacher', 'filter', 'filterByNamespace');
const dispatch = own('cacher', 'watch', '(*Cacher).dispatchEvent');
const encode = own('codec', 'encode', '(*Encoder).Encode');
const allocate = ofGo('runtime.mallocgc', 'runtime/malloc');
const copy = ofGo('runtime.memmove', 'runtime/memmove');
const write = ofGo('syscall.Syscall', 'syscall/syscall_linux');

/** Each stack, and its usual cores. */
const STACKS: Array<[Frame[], number]> = [
  [request, 0.08],
  [[...request, own('auth', 'authorize', '(*Authorizer).Authorize')], 0.17],
  [[...request, write], 0.24],
  [fromCache, 0.06],
  [[...fromCache, filter], 0.05],
  [[...fromCache, filter, allocate], 0.02],
  [[...fromCache, filter, copy], 0.02],
  [[...list, encode], 0.26],
  [[...list, encode, allocate], 0.11],
  [[...list, encode, copy], 0.07],
  [[...create, own('admission', 'chain', '(*Chain).Admit')], 0.19],
  [[...create, own('etcd', 'store', '(*Store).Create'), encode], 0.09],
  [[...create, own('etcd', 'store', '(*Store).Create'), write], 0.14],
  [[dispatch], 0.21],
  [[dispatch, encode], 0.18],
  [[dispatch, allocate], 0.05],
  [[ofGo('runtime.gcBgMarkWorker', 'runtime/mgc'), ofGo('runtime.scanobject', 'runtime/mgcmark')], 0.38],
];

/** For each core: a hundred a second, for thirty seconds. */
const SAMPLES = 3000;

export function apiServerProfile(run: DemoRun): Uint8Array {
  const key = `${run.job.name} ${run.age} profile`;
  return pprofFile(
    STACKS.map(([frames, cores], index) => {
      const growth = frames.includes(filter) && olderRegression(run) > 1 ? 4 : 1;
      const usual = SAMPLES * cores * growth * run.job.cost * jitter(key, 0.03);
      return { frames, samples: Math.round(usual * jitter(`${key} ${index}`, 0.02 + usual ** -0.5)) };
    })
  );
}
