import { range } from 'd3-array';
import { compareSamples, SIGNIFICANCE, type SampleSummary } from '../../src/analysis/compareSamples';
import { cpuSeconds, type Reference } from './changesReference';
import { atMost, type Row } from './printRows';
import { quietSeries } from './noise';

interface Vector {
  a: number[];
  b: number[];
  current: { p: number; medianA: number; medianB: number; rangeA: string; rangeB: string; delta: string };
}

const hasTies = ({ a, b }: Vector) => new Set([...a, ...b]).size < a.length + b.length;
const close = (ours: number, theirs: number) => Math.abs(ours - theirs) <= 1e-6 * Math.abs(theirs) + 1e-15;
/** benchstat gives no interval below six runs, where ours is the range. */
const intervalOf = ({ n, spread }: SampleSummary) => (n < 6 ? '∞' : `${(100 * (spread ?? NaN)).toFixed(0)}%`);

/** The fields in which we differ from benchstat. */
function differences({ a, b, current }: Vector): string[] {
  const { base, new: next, delta, p } = compareSamples(a, b);
  const percent = delta === null ? '?' : `${delta < 0 ? '' : '+'}${(100 * delta).toFixed(2)}%`;
  const agrees = {
    p: close(p, current.p),
    medians: close(base.center, current.medianA) && close(next.center, current.medianB),
    intervals: intervalOf(base) === current.rangeA && intervalOf(next) === current.rangeB,
    delta: current.delta === (p <= SIGNIFICANCE ? percent : '~'),
  };
  return Object.entries(agrees).flatMap(([field, same]) => (same ? [] : [field]));
}

export function compareRows(reference: Reference): { rows: Row[]; mismatches: string[] } {
  const vectors = reference.read<Vector>('benchstat-vectors.jsonl');
  const tied = vectors.filter(hasTies);
  const differing = (all: Vector[]) => all.filter((vector) => differences(vector).length > 0);
  const mismatches = differing(vectors.filter((vector) => !hasTies(vector))).map(
    (vector) => `Differs from benchstat in ${differences(vector).join(', ')}: ${JSON.stringify(vector)}`
  );
  const costliest = range(1000).map((seed) => quietSeries('gaussian', 50, seed).map(Math.round));
  const rows = [
    atMost(`Cases unlike benchstat, of ${vectors.length - tied.length} without ties`, mismatches.length, 0),
    { name: `Cases unlike benchstat, of ${tied.length} with ties`, value: differing(tied).length },
    {
      name: 'CPU s per 1000 comparisons of 25 tied runs a side',
      value: cpuSeconds(costliest, (values) => compareSamples(values.slice(0, 25), values.slice(25))),
    },
  ];
  return { rows, mismatches };
}
