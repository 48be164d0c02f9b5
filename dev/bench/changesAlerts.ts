import { group, median, pairs, range, sum } from 'd3-array';
import { trackChanges } from '../../src/analysis/lives';
import { alertSpans, directionOf, isReturn, type AlertSpan, type Life } from '../../src/analysis/lives/life';
import { SMALLEST_SHARE } from '../../src/incidents/prepare';
import { cpuSeconds, type LabelledSeries, type Reference } from './changesReference';
import { atMost, type Row } from './printRows';
import { NOISE_KINDS, plateaus, quietSeries, syntheticJob, withNoise } from './noise';

const MAX_AGE_RUNS = 20;
const SERIES = 500;

/** As the default watch has it where lower is better. */
const alerts = (life: Life) => directionOf(life) > 0 && !isReturn(life, 1);

const replay = (values: ReadonlyArray<number | null>) =>
  trackChanges(values, {})
    .filter(alerts)
    .flatMap((life) => alertSpans(life, values.length, MAX_AGE_RUNS));

/** An alert flaps when it fires again within its own lifetime of having resolved. */
const flaps = (episodes: AlertSpan[]) =>
  pairs(episodes).filter(([a, b]) => b.fired - (a.resolved ?? b.fired) < MAX_AGE_RUNS).length;

export function alertRows(reference: Reference): Row[] {
  const given = [...group(reference.noise('quiet'), (series) => series.source)].map(
    ([kind, all]) => [`${kind}, 500 runs`, all.map(({ values }) => values)] as const
  );
  const own = NOISE_KINDS.map(
    (kind) => [`${kind}, 150 runs`, range(SERIES).map((seed) => quietSeries(kind, 150, seed))] as const
  );
  const quiet = [...given, ...own].map(([kind, all]) => ({ kind, runs: all.flat().length, replays: all.map(replay) }));
  const stepped = reference.noise('step').map(({ values }) => replay(values));
  const job = syntheticJob(150, 1);
  const seconds = cpuSeconds(job, ({ values }) => replay(values));
  return [
    ...recordRows(reference),
    ...quiet.map(({ kind, runs, replays }) =>
      atMost(`False alerts per 1000 series-runs, ${kind}`, (1000 * replays.flat().length) / runs, 0.2)
    ),
    atMost(
      'Flaps on all that noise',
      sum(
        quiet.flatMap(({ replays }) => replays),
        flaps
      ),
      0
    ),
    atMost('Flaps on 3-sigma steps', sum(stepped, flaps), 0),
    atMost('Flaps on 3-sigma steps, in a sliding window of 100 runs', sum(range(100), slidingFlaps), 0),
    {
      name: 'Runs to alert on a 3-sigma step, median',
      value: median(stepped, ([first]) => (first?.fired ?? Infinity) - 99) ?? NaN,
    },
    { name: 'CPU s for the active alerts of 20,000 series of 150 runs', value: (20_000 * seconds) / job.length },
  ];
}

/** A table also keeps what alerted, though hindsight takes it for noise. */
function recordRows({ read, score }: Reference): Row[] {
  const listed = ({ values }: LabelledSeries) =>
    trackChanges(values, { minSize: SMALLEST_SHARE })
      .filter((life) => !life.faded || alerts(life))
      .map(({ first }) => first);
  return ['injected-dev.jsonl', 'dev.jsonl'].flatMap((file) => {
    const { tcpd, strict } = score(read<LabelledSeries>(file), listed);
    return [
      { name: `${file}, F1 of a table`, value: tcpd.f },
      { name: `${file}, strict F1 of a table`, value: strict.f },
    ];
  });
}

/** Harsher than `serve`, whose oldest run moves seldom: here it drops off as each new one comes. */
function slidingFlaps(seed: number): number {
  const values = withNoise(plateaus([100, 110], [103, 50]), 1, seed);
  const firing = range(110, 161).map((end) => replay(values.slice(end - 100, end)).some(({ reason }) => !reason));
  return Math.max(0, pairs(firing).filter(([was, is]) => is && !was).length - 1);
}
