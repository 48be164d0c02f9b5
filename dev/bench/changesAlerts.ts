import { group, median, range } from 'd3-array';
import { isReturn, trackChanges } from '../../src/analysis/trackChanges';
import { TUNING } from '../../src/analysis/tuning';
import { cpuSeconds, type LabelledSeries, type Reference } from './changesReference';
import { NOISE_KINDS, quietSeries, syntheticJob } from './noise';
import { atMost, type Row } from './printRows';

const SERIES = 500;

const changesIn = (values: ReadonlyArray<number | null>) => trackChanges(values, { minSize: TUNING.smallestChange });

/** Those that alert under the default watch, where lower is better. */
const replay = (values: ReadonlyArray<number | null>) =>
  changesIn(values).filter((point) => point.after > point.before && !isReturn(point, 1));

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
    { name: 'Steps of 3 sigma that alert more than once', value: stepped.filter(({ length }) => length > 1).length },
    {
      name: 'Runs to alert on a 3-sigma step, median',
      value: median(stepped, ([first]) => (first?.confirmed ?? Infinity) - 99) ?? NaN,
    },
    { name: 'CPU s for the active alerts of 20,000 series of 150 runs', value: (20_000 * seconds) / job.length },
  ];
}

/** A table also keeps what alerted, though hindsight takes it for noise. */
function recordRows({ read, score }: Reference): Row[] {
  const listed = ({ values }: LabelledSeries) => changesIn(values).map(({ first }) => first);
  return ['injected-dev.jsonl', 'dev.jsonl'].flatMap((file) => {
    const { tcpd, strict } = score(read<LabelledSeries>(file), listed);
    return [
      { name: `${file}, F1 of a table`, value: tcpd.f },
      { name: `${file}, strict F1 of a table`, value: strict.f },
    ];
  });
}
