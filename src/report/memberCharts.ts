/** The history around an incident's members. */
import { groups, max } from 'd3-array';
import { withoutBrokenZeros } from '../analysis/brokenZeros';
import { titleOf } from '../answers/telling';
import type { Change } from '../incidents/change';
import type { Findings } from '../incidents/findings';
import { isChange, type Member } from '../incidents/group';
import { acrossUnits } from '../series/acrossUnits';
import { formatDelta } from '../model/formatNumbers';
import { LIMITS } from '../model/limits';
import type { Query } from '../model/query';
import type { SeriesId } from '../model/series';
import type { Engine, QueryContext } from '../series/engine';
import { planSeries, readSeries } from '../series/loadSeries';
import { hasResults } from '../series/selectRuns';
import { isSameSeries, type Series } from '../series/series';
import { compileSlos } from '../series/slos';
import { dayOf, valueText } from './parts';
import type { Chart, Tone } from './report';

/** Runs that are drawn on each side of a change. More make the step narrower and the file larger. */
const AROUND = { before: 50, after: 70 };
/** A drift may be confirmed this many runs after it began. */
const LONGEST_CONFIRMATION = 150;

export const memberTone = ({ verdict, status }: Member): Tone =>
  verdict === 'improvement'
    ? 'good'
    : status !== 'open' && status !== 'known'
      ? 'quiet'
      : verdict === 'regression'
        ? 'bad'
        : 'unsure';

/** Reads each metric once, and of it only what is drawn. */
export async function chartsOf(
  engine: Engine,
  query: Query,
  members: Member[],
  findings: Findings[],
  context: QueryContext
) {
  const charts = new Map<Member, Chart>();
  const sloOf = compileSlos(engine.settings.slos, context);
  const keyOf = ({ labels, stat }: SeriesId) => JSON.stringify([labels, stat]);
  for (const [, own] of groups(members, ({ job, metric }) => JSON.stringify([job, metric]))) {
    const last = (max(own, ({ confirmedRunsAgo }) => confirmedRunsAgo) ?? 0) + LONGEST_CONFIRMATION + AROUND.before;
    const runs = { ...query.runs, last: Math.min(LIMITS.runs, last) };
    const selection = { ...query, jobs: [own[0].job], metrics: [own[0].metric], runs };
    const wanted = new Set(own.map(keyOf));
    for (const plan of (await planSeries(engine, selection, { ...context, from: undefined })).plans) {
      const shape = plan.shape.regroup ? plan.shape : { ...plan.shape, wants: (id: SeriesId) => wanted.has(keyOf(id)) };
      const along = { runs: plan.selected.runs.filter(hasResults), visibleFrom: 0 };
      for (const series of acrossUnits(await readSeries(engine, { ...plan, shape }, context, along))) {
        const slo = sloOf(series);
        for (const member of own.filter((each) => keyOf(each) === keyOf(series) && each.unit === series.unit)) {
          const limit =
            slo && isChange(member) && member.sloAtRisk ? { value: slo.limit, label: `SLO ${slo.name}` } : undefined;
          const where = findings.length > 1 ? `${member.metric} in ${member.job}` : member.metric;
          const others = findings.flatMap(({ job, changes }) => (job === member.job ? changes : []));
          charts.set(member, { ...chartOf(member, series, others, where), limit });
        }
      }
    }
  }
  return charts;
}

function chartOf(member: Member, series: Series, changes: Change[], where: string): Chart {
  const { unit, firstRun, recoveredRun, suspects } = member;
  const positionOf = (time = Infinity) => series.runs.filter(({ start }) => start < time).length;
  const [first, settled, back] = [firstRun, suspects.bad, recoveredRun].map((run) => positionOf(run?.start));
  const from = Math.max(0, first - AROUND.before);
  const values = withoutBrokenZeros(series.values);
  const runs = series.runs
    .map(({ start: time }, run) => ({ time, value: values[run] }))
    .slice(from, settled + AROUND.after);
  const [title] = titleOf(member).split(` · ${member.metric}`);
  const common = {
    ...{ title, tone: memberTone(member), unit, runs },
    edge: { at: first - from, label: `${isChange(member) ? 'since' : member.kind} ${dayOf(firstRun.start)}` },
  };
  if (!isChange(member)) {
    return { ...common, caption: where, levels: [] };
  }
  const { before, after, shape, delta } = member;
  const [edge, top] = [first - from, (shape === 'drift' ? settled : first) - from];
  const edges = changes.filter((other) => isSameSeries(other, member)).map((other) => positionOf(other.firstRun.start));
  const begin = Math.max(from, ...edges.filter((at) => at < first)) - from;
  const end = Math.min(from + runs.length, back, ...edges.filter((at) => at > settled)) - from - 1;
  return {
    ...common,
    caption: `${valueText(before, unit)} → ${valueText(after, unit)}${delta === null ? '' : `, ${formatDelta(delta)}`}. ${where}`,
    levels: [
      { from: begin, to: edge - 1, start: before, end: before },
      ...(top > edge ? [{ from: edge - 1, to: top, start: before, end: after }] : []),
      { from: top, to: Math.max(top, end), start: after, end: after },
    ],
  };
}
