/** Finds jobs that carry on where others ended, as each new Kubernetes version's does, so that an alias can join them. */
import { least, sort } from 'd3-array';
import { distance } from 'fastest-levenshtein';
import { TUNING } from '../../analysis/tuning';
import type { JobFindings } from '../../model/finding';
import type { Alias } from '../../model/settings';
import { DAY_MS } from '../../model/units';
import { SKETCH_SIZE } from './activity';
import { isSilentAt } from './state';

export function proposeAliases(jobs: JobFindings[]): Alias[] {
  const chains: JobFindings[][] = [];
  for (const job of sort(jobs, ({ span }) => span?.oldest)) {
    const lastOf = (chain: JobFindings[]) => chain[chain.length - 1];
    const continued = chains.filter((chain) => succeeds(job, lastOf(chain)));
    const chain = least(continued, (each) => distance(lastOf(each).job, job.job));
    if (chain) {
      chain.push(job);
    } else {
      chains.push([job]);
    }
  }
  // A job's own name is among its sources, though an alias is no job of the source.
  const namesOf = ({ job, sourceJobs }: JobFindings) =>
    sourceJobs.length > 1 ? sourceJobs.filter((name) => name !== job) : job;
  return chains
    .filter(({ length }) => length > 1)
    .map((chain) => ({
      name: chain.find(({ sourceJobs }) => sourceJobs.length > 1)?.job ?? commonName(chain.map(({ job }) => job)),
      jobs: chain.flatMap(namesOf),
    }));
}

function succeeds(newer: JobFindings, older: JobFindings): boolean {
  if (!newer.span || !older.span || !newer.activity || !older.activity) {
    return false;
  }
  const { oldest, newest } = older.span;
  // The two may overlap for a while, but a job that ran beside another for much of its life did not follow it.
  const isAtItsEnd =
    Math.abs(newer.span.oldest - newest) <= TUNING.retiredDays * DAY_MS && newer.span.oldest > (oldest + newest) / 2;
  const [ours, theirs] = [older.activity.seriesSketch, newer.activity.seriesSketch];
  const either = [...new Set([...ours, ...theirs])].sort().slice(0, SKETCH_SIZE);
  const both = either.filter((digest) => ours.includes(digest) && theirs.includes(digest));
  return isAtItsEnd && isSilentAt(older.activity, newer.span.newest) && 2 * both.length > either.length;
}

/** The words that all the names have. */
function commonName(names: string[]): string {
  const words = names.map((name) => name.split(/[-_]/));
  const name = words[0].filter((word) => words.every((others) => others.includes(word))).join('-');
  return name === '' || names.includes(name) ? `${names[names.length - 1]}-history` : name;
}
