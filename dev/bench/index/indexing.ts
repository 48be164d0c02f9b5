import { median, range, sum } from 'd3-array';
import { readdirSync, rmSync, statSync, symlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { compareRunIds } from '../../../src/model/run';
import { build, idOf } from '../../support/builds';
import { PERFTRENDS } from '../../support/perftrends';
import { tempDir, writeFiles } from '../../support/tempDir';
import { atMost, type Row } from '../printRows';
import { childCost } from './childCost';

const ROUNDS = 3;

const FLOOR = `
  const { readdirSync, readFileSync } = require('node:fs');
  const tree = process.argv[1];
  for (const file of readdirSync(tree, { recursive: true })) {
    if (/artifacts.[^/]+_[^/]+\\.(json|txt)$/.test(file)) {
      try { JSON.parse(readFileSync(tree + '/' + file, 'utf8')); } catch {}
    }
  }`;

export const index = (tree: string, out: string) => childCost([PERFTRENDS, 'index', tree, out, '--format', 'json']);
export const middle = <T>(rounds: T[], pick: (round: T) => number) => median(rounds, pick) ?? NaN;

/** The floor and a first index in turns, so that a machine that slows down slows both. Leaves the index in `out`. */
export function firstIndexRounds(tree: string, out: string) {
  return range(ROUNDS).map(() => {
    rmSync(out, { recursive: true, force: true });
    return { floor: childCost(['--eval', FLOOR, tree]), first: index(tree, out) };
  });
}

export function indexingRows(tree: string, out: string): Row[] {
  const rounds = firstIndexRounds(tree, out);
  const peak = middle(rounds, ({ first }) => first.peakMegabytes);
  const refresh = index(tree, out);
  const { jobs }: { jobs: Array<{ artifactsRead: number }> } = JSON.parse(refresh.stdout);
  const tenfold = index(withTenTimesTheRuns(tree), tempDir());
  return [
    atMost(
      'Floor: read and parse every artifact, CPU s',
      middle(rounds, ({ floor }) => floor.cpuSeconds)
    ),
    atMost(
      'First index, CPU in floors',
      middle(rounds, ({ floor, first }) => first.cpuSeconds / floor.cpuSeconds),
      3,
      2
    ),
    atMost('First index, peak MB', peak, 160, 128),
    atMost('Peak at ten times the runs, as a multiple', tenfold.peakMegabytes / peak, 1.2, 1.05),
    atMost(
      'CPU at ten times the runs, as a multiple',
      tenfold.cpuSeconds / middle(rounds, ({ first }) => first.cpuSeconds)
    ),
    atMost('Size of the index, as a share of the tree', bytesIn(out) / bytesIn(tree), 0.12, 0.06),
    atMost(
      'Refresh with nothing new, artifacts read',
      sum(jobs, ({ artifactsRead }) => artifactsRead),
      0
    ),
    atMost('Refresh with nothing new, CPU s', refresh.cpuSeconds),
  ];
}

export function filesIn(folder: string): Stats[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths.map((path) => statSync(join(folder, path))).filter((stats) => stats.isFile());
}

export function bytesIn(folder: string): number {
  return sum(filesIn(folder), ({ size }) => size);
}

/** Links to the builds' artifacts, the whole history ten times over. Ten copies of a run in a row would be a step. */
function withTenTimesTheRuns(tree: string): string {
  const larger = tempDir();
  for (const { name: job } of readdirSync(tree, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const ids = readdirSync(join(tree, job)).filter((name) => /^\d+$/.test(name));
    ids.sort(compareRunIds);
    for (const day of range(10 * ids.length)) {
      writeFiles(larger, build(day, { job }));
      symlinkSync(join(tree, job, ids[day % ids.length], 'artifacts'), join(larger, job, idOf(day), 'artifacts'));
    }
  }
  return larger;
}
