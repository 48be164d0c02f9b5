/** A check's rows: the statistics' ruling on each series, then what SLOs and people's decisions make of it. */
import { groups, least, median } from 'd3-array';
import { ruleOn, type Ruling } from '../analysis/limits';
import { LEVEL_RUNS } from '../analysis/limits/usual';
import type { Change } from '../incidents/change';
import { formatValue } from '../model/formatNumbers';
import type { Settings } from '../model/settings';
import type { ReadContext } from '../results/results';
import { quietly } from '../series/selectRuns';
import { isSameSeries, refOf, type Series, type SeriesRef } from '../series/series';
import { judgeSlos, type SloRow } from '../series/slos';
import type { Pair } from './loadPairs';
import type { Entry } from './trials';

export interface CheckRow extends SeriesRef, Pick<Ruling, 'verdict' | 'strain' | 'moreRuns'> {
  /** A side that lacks the series has no center. */
  base: { center: number | null; n: number };
  new: { center: number | null; n: number };
  /** As a fraction of the base; null where that is zero, or a side is lacking. */
  delta: number | null;
  /** Past this value it would be `worse`. */
  limit: number | null;
  /** The smallest change for the worse that this check could have seen, as a fraction of the base. */
  detectable: number | null;
  basis?: Ruling['basis'];
  /** Where more than its statistics decided it. */
  reason?: string;
  /** The SLO that the new results breach, and the base does not. */
  slo?: string;
  /** The known or accepted incident that explains it. */
  incident?: string;
  entry: Entry;
}

/** An entry that cannot be judged has a row only where it breaches an SLO. */
export function rowsOf(entries: Entry[], pairs: Pair[], settings: Settings, context: ReadContext): CheckRow[] {
  const tried = entries.flatMap((entry) => ('trial' in entry.standing ? { entry, ...entry.standing } : []));
  const rulings = ruleOn(tried.map(({ trial }) => trial));
  const rulingOf = new Map(tried.map(({ entry }, index) => [entry, rulings[index]]));
  const breachOf = compileBreaches(pairs, settings, context);
  return entries.flatMap((entry) => {
    const ruling = rulingOf.get(entry);
    const row = withBreach(ruling ? ruledRow(entry, ruling) : bareRow(entry), breachOf(entry));
    const { acceptance, standing } = entry;
    if (acceptance && row.verdict !== 'better') {
      return { ...row, verdict: 'same', reason: ['accepted', acceptance.reason].filter(Boolean).join(': ') };
    }
    return 'unjudged' in standing && !row.slo ? [] : row;
  });
}

const shareOf = (value: number, base: number) =>
  value === base ? 0 : base === 0 || !Number.isFinite(value) ? null : (value - base) / Math.abs(base);

function ruledRow(entry: Entry, { limits, ...ruling }: Ruling): CheckRow {
  const limit = least(limits, (each) => Math.abs(each - ruling.new.center)) ?? NaN;
  return {
    entry,
    ...refOf(entry.base),
    ...ruling,
    delta: shareOf(ruling.new.center, ruling.base.center),
    limit: Number.isFinite(limit) ? limit : null,
    detectable: shareOf(limit, ruling.base.center),
  };
}

function bareRow(entry: Entry): CheckRow {
  const { base, next, standing } = entry;
  const summary = ({ values }: Series) => {
    const recent = values.filter((value) => value !== null).slice(-LEVEL_RUNS);
    return { center: median(recent) ?? null, n: recent.length };
  };
  const isMissing = 'missing' in standing;
  return {
    ...{ ...refOf(base), entry, base: summary(base), delta: null, limit: null, detectable: null, strain: 0 },
    new: isMissing ? { center: null, n: 0 } : summary(next),
    verdict: isMissing ? 'undecided' : 'same',
    reason: isMissing ? standing.missing : undefined,
  };
}

interface Breach extends SloRow {
  /** The base's recent runs breach it too, at least now and then. */
  isOld: boolean;
}

function compileBreaches(pairs: Pair[], settings: Settings, context: ReadContext) {
  const judged = (side: Series[], within: ReadContext) =>
    groups(side, ({ metric }) => metric).flatMap(([, all]) => judgeSlos(all, settings, within));
  const breached = judged(
    pairs.map(({ next }) => next),
    context
  ).filter(({ breaches }) => breaches > 0);
  const recent = pairs
    .filter(({ base }) => breached.some(({ metric }) => metric === base.metric))
    .map(({ base }) => ({ ...base, visibleFrom: Math.max(0, base.runs.length - LEVEL_RUNS) }));
  const before = judged(recent, quietly(context)).filter(({ breaches }) => breaches > 0);
  return ({ base }: Pair): Breach | undefined => {
    const row = breached.find((each) => isSameSeries(each, base));
    return row && { ...row, isOld: before.some((each) => isSameSeries(each, base)) };
  };
}

/** A breach that the base shares is not the pull request's doing, so there the statistics alone decide. */
function withBreach(row: CheckRow, breach?: Breach): CheckRow {
  if (!breach) {
    return row;
  }
  const { slo, breaches, runs, isOld } = breach;
  const reason = `breaches the SLO ${slo.name} of ${formatValue(slo.limit, row.unit)}`;
  if (isOld) {
    return { ...row, reason: `${reason}, as base runs do` };
  }
  return 2 * breaches > runs || row.verdict === 'worse'
    ? { ...row, verdict: 'worse', slo: slo.name, reason, moreRuns: undefined }
    : { ...row, verdict: 'undecided', slo: slo.name, reason: `${reason} in ${breaches} of ${runs} runs`, moreRuns: 1 };
}

/** A row that is no worse than a regression that people have already decided on is that regression, and no new one. */
export function withDecisions(row: CheckRow, decided: Change[]): CheckRow {
  const { standing } = row.entry;
  const slack = 'trial' in standing ? standing.trial.minSize : 0;
  const known = decided.find((change) => {
    const { before, after } = change;
    const beyond = ((row.new.center ?? NaN) - after) * Math.sign(after - before);
    return change.verdict !== 'improvement' && isSameSeries(change, row) && beyond <= slack * Math.abs(after);
  });
  const isSameWay = known && Math.sign(known.after - known.before) === Math.sign(row.delta ?? 1);
  return known && isSameWay && (row.verdict === 'worse' || row.verdict === 'undecided')
    ? { ...row, verdict: 'same', incident: known.incident, reason: `${known.status} on the base, as ${known.incident}` }
    : row;
}
