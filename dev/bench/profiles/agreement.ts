/** Holds every function's cost to that of `go tool pprof -top`, for each file and for each folder's files of one kind. */
import { groups } from 'd3-array';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { describeProfile } from '../../../src/formats/artifactName';
import { stableName } from '../../../src/formats/pprof/pprof';
import { readArtifact } from '../../../src/formats/readArtifact';
import { profileIn, type Cost } from '../../../src/model/profile';
import { mergeProfiles } from '../../../src/model/profileBuilder';
import { atLeast, atMost, type Row } from '../printRows';

function top(paths: string[], unit: string, ...flags: string[]): Array<Cost & { name: string }> {
  const args = ['tool', 'pprof', '-top', '-nodefraction=0', '-symbolize=none', `-unit=${unit}`, ...flags, ...paths];
  const lines = execFileSync('go', args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity }).split('\n');
  return lines.flatMap((line) => {
    const [, self, total, name] =
      /^ *([\d.]+)\w* +\S+% +\S+% +([\d.]+)\w* +\S+% +(.*?)( \((partial-)?inline\))?$/.exec(line) ?? [];
    return name ? { name, self: Number(self), total: Number(total) } : [];
  });
}

export async function agreementRows(paths: string[]): Promise<Row[]> {
  const ofOneKind = groups(paths, (path) => dirname(path) + describeProfile(basename(path))?.metric);
  const sets = [...paths.map((path) => [path]), ...ofOneKind.flatMap(([, own]) => (own.length > 1 ? [own] : []))];
  const counts = { equal: 0, joined: 0, unequal: 0 };
  for (const set of sets) {
    const artifacts = await Promise.all(set.map((path) => readArtifact(readFileSync(path), basename(path))));
    const profile = mergeProfiles(artifacts.flatMap(({ contents }) => profileIn(contents[0].tables) ?? []));
    const ours = new Map(profile.functions.map((each) => [each.name, each]));
    for (const [name, parts] of groups(top(set, profile.unit === 'bytes' ? 'B' : 'ms'), (each) =>
      stableName(each.name)
    )) {
      const own = ours.get(name);
      const sumOf = (key: keyof Cost) => parts.reduce((sum, part) => sum + part[key], 0);
      // Closures that we join may call each other, and then count once.
      const leastTotal = Math.max(...parts.map(({ total }) => total));
      const isEqual = own?.self === sumOf('self') && own.total >= leastTotal && own.total <= sumOf('total');
      counts[isEqual ? (parts.length > 1 ? 'joined' : 'equal') : 'unequal']++;
      ours.delete(name);
    }
    counts.unequal += ours.size;
  }
  return [
    atLeast("Functions whose self and total equal pprof's", counts.equal, 1),
    { name: 'Functions that join closures, and agree with their parts', value: counts.joined },
    atMost('Functions that differ, or that one side lacks', counts.unequal, 0),
  ];
}
