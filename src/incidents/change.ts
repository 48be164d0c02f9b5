import { pairs, quantile } from 'd3-array';
import { alertSpans, directionOf, isReturn, type Life } from '../analysis/lives/life';
import type { Accepted } from '../model/settings';
import type { Watch } from '../model/watches';
import type { Series } from '../series/series';
import type { SloLimit } from '../series/slos';
import type { Finding, Story } from './finding';

/** The one record of a change. Tables, annotations, gates, reports and alerts are views of it. */
export interface Change extends Finding {
  shape: Life['shape'];
  before: number;
  after: number;
  /** The size, as a fraction of `before`; null where that is zero. */
  delta: number | null;
  /** It is accepted as the new baseline, perhaps with a `reason`. */
  accepted: boolean;
  reason?: string;
  /** The SLO that it breaches, or that one more change like it would. */
  sloAtRisk?: string;
}

const WORSE = { lower: 1, higher: -1, up: 1, down: -1, either: 0 };

/** 1 where a rise alerts, -1 where a fall does and 0 for both. */
export function alertingDirection({ better }: Series, watch?: Watch): number | undefined {
  return watch && (watch.direction === 'worse' ? better && WORSE[better] : WORSE[watch.direction]);
}

export interface Circumstances {
  watch?: Watch;
  /** The smallest change that alerts. */
  alertSize?: number;
  acceptance?: Accepted;
  slo?: SloLimit;
}

/** `values` are those that the life was found in. Gives nothing for a spell of noise that never alerted. */
export function describeLife(life: Life, series: Series, values: Array<number | null>, circumstances: Circumstances) {
  const { watch, alertSize, acceptance, slo } = circumstances;
  const { shape, before, after, previous, first, confirmed, earliest, latest, recovery, sightings } = life;
  const alerting = alertingDirection(series, watch);
  const worse = series.better && WORSE[series.better];
  const isNews = !isReturn(life, alerting ?? worse ?? 0);
  const alerts = watch && isNews && !acceptance && (alerting === 0 || alerting === directionOf(life));
  const spans = alerts ? alertSpans(life, values.length, watch.maxAgeRuns, alertSize) : [];
  if (life.faded && !life.vouched && spans.length === 0) {
    return undefined;
  }
  const grew = sightings.findLast(({ growing }) => growing);
  const isGoingOn = spans.some(({ reason }) => !reason) || (!recovery && grew === sightings.at(-1));
  const story: Story = {
    ...{ previous, first, confirmed, spans, isReturn: !isNews },
    verdict: !worse ? 'change' : worse === directionOf(life) ? 'regression' : 'improvement',
    status: recovery || !isNews ? 'recovered' : acceptance ? 'accepted' : 'open',
    good: Math.max(
      0,
      values.findLastIndex((value, position) => position < earliest && value !== null)
    ),
    bad: latest,
    slack: slackOf(life, values),
    recovered: recovery?.first,
    settled: isGoingOn ? undefined : (recovery?.confirmed ?? grew?.run ?? confirmed),
  };
  const limitward = slo?.bound === 'max' ? 1 : -1;
  const isAtRisk = slo && directionOf(life) === limitward && (2 * after - before - slo.limit) * limitward > 0;
  const own: Omit<Change, keyof Finding> = {
    ...{ shape, before, after, accepted: Boolean(acceptance), reason: acceptance?.reason },
    delta: before === 0 ? null : (after - before) / Math.abs(before),
    sloAtRisk: isAtRisk ? slo.name : undefined,
  };
  return { story, own };
}

/**
 * Real noise has streaks, which put the edge of a faint step further off than its statistics allow for: so many runs, below
 * so many noise widths. More slack tells one cause once more often, and may join two.
 */
const SLACK = [
  { below: 3.5, earlier: 4, later: 4 },
  { below: 7, earlier: 2, later: 1 },
  { below: 10, earlier: 1, later: 0 },
];
const NOISE_RUNS = 30;
/** Of |a - b| for two standard normal values. */
const NINTH_DECILE = 2.33;

function slackOf({ first, before, after }: Life, values: Array<number | null>): Story['slack'] {
  const sides = [values.slice(Math.max(0, first - NOISE_RUNS), first), values.slice(first, first + NOISE_RUNS)];
  const [older, newer] = sides.map((side) => side.filter((value) => value !== null));
  // From the larger jumps between runs, since it is those that move an edge.
  const jumps = [older, newer].flatMap((side) => pairs(side, (a, b) => Math.abs(a - b)));
  const widths = (NINTH_DECILE * Math.abs(after - before)) / (quantile(jumps, 0.9) ?? 0);
  const { earlier = 0, later = 0 } = SLACK.find(({ below }) => widths < below) ?? {};
  // A cause that came in the middle of a run leaves it part of the way.
  const isPartWay = (value = NaN) => Number(Math.abs((value - before) / (after - before) - 0.5) < 0.35);
  return { earlier: Math.max(earlier, isPartWay(older.at(-1))), later: Math.max(later, isPartWay(newer[0])) };
}
