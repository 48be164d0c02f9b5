import { artifactPath, wobble } from '../../dev/support/builds';
import { pprofFile, stacksOf } from '../../dev/support/pprofFile';

export const CPU = 'server_CPUProfile_load';

export const profilePath = (day: number, metric = CPU) => artifactPath(day, metric).replace(/json$/, 'pprof');

/** A build's profile of 30 s, in which `app.filter` takes 0.1 cores times `factor`. */
export function profileOf(day: number, factor = 1) {
  const samples = (usual: number, seed: number) => Math.round(usual * wobble(day + seed));
  const stacks = stacksOf({
    'app.serve;app.list;app.filter': samples(300 * factor, 100),
    'app.serve;app.list;app.encode': samples(1500, 200),
    'app.serve;app.create': samples(1200, 300),
    'app.collect': samples(900, 400),
  });
  return { [profilePath(day)]: pprofFile(stacks) };
}

export const profiles = (days: number, factorOf: (day: number) => number) =>
  Object.assign({}, ...Array.from({ length: days }, (_, day) => profileOf(day, factorOf(day))));
