import { normalLabels, type Labels } from '../model/labels';
import type { Run } from '../model/run';
import { suggest } from '../model/suggest';

const known = new WeakMap<Run, Labels>();

/** What runs can be filtered and grouped by: their own fields, then their metadata. Each metric of a run asks again. */
export function runLabels(run: Run): Labels {
  if (!known.has(run)) {
    const { id, result, commit = '', version = '' } = run;
    const own = Object.entries({ id, result, commit, version, release: releaseOf(version) });
    known.set(run, normalLabels([...Object.entries(run.metadata), ...own.filter(([, value]) => value !== '')]));
  }
  return known.get(run)!;
}

/** A version without the build count and commit that change with every run: `v1.36.0-alpha.1.52+f00` is `v1.36.0-alpha.1`. */
export function releaseOf(version: string): string {
  return version.replace(/(-[a-z]+\.\d+)[.-]\d+(?=[+-]|$).*$/, '$1').replace(/(-\d+)?\+.*$/, '');
}

/** A sentence for each of these keys that none of the runs has. */
export function unknownRunKeys(keys: string[], runs: Run[], alsoKnown: string[] = []): string[] {
  const known = [...new Set([...alsoKnown, ...runs.flatMap((run) => Object.keys(runLabels(run)))])];
  return keys
    .filter((key) => !known.includes(key))
    .map((key) => `These runs record no "${key}". ${suggest(key, known)}`);
}
