/** The history around an incident's members. */
import { groups } from 'd3-array';
import type { Chart } from '../answers/report';
import type { Member } from '../incidents/incident';
import { loadHistories, loadMetric } from '../incidents/load';
import { nameOf } from '../incidents/seriesName';
import { levelsText, undoingText } from '../incidents/title';
import { positionAt } from '../incidents/track/context';
import { isChange, type Change, type JobFindings } from '../model/finding';
import { dayOf } from '../model/formatTime';
import type { Query } from '../model/query';
import { orderOf, type RunRef } from '../model/run';
import type { SeriesId } from '../model/series';
import type { Engine, QueryContext } from '../series/engine';
import { isSameSeries, type Series } from '../series/series';
import { compileSlos } from '../series/slos';
import { toneOf } from './parts';

/** Runs that are drawn on each side of a change. More make the step narrower and the file larger. */
const AROUND = { before: 50, after: 70 };

/** Reads each metric once, and of it only what is drawn. */
export async function chartsOf(
  engine: Engine,
  query: Query,
  members: Member[],
  jobs: JobFindings[],
  context: QueryContext
) {
  const charts = new Map<Member, Chart>();
  const sloOf = compileSlos(engine.settings.slos, context);
  const keyOf = ({ labels, stat }: SeriesId) => JSON.stringify([labels, stat]);
  for (const [, own] of groups(members, ({ job, metric }) => JSON.stringify([job, metric]))) {
    const selection = { ...query, jobs: [own[0].job], metrics: [own[0].metric] };
    const { found = [], lateRuns } = jobs.find(({ job }) => job === own[0].job) ?? {};
    const [{ plans }] = await loadHistories(engine, selection, context, () => lateRuns);
    const wanted = new Set(own.map(keyOf));
    for (const plan of plans) {
      const shape = plan.shape.regroup ? plan.shape : { ...plan.shape, wants: (id: SeriesId) => wanted.has(keyOf(id)) };
      for (const series of await loadMetric(engine, { ...plan, shape }, context)) {
        const slo = sloOf(series);
        for (const member of own.filter((each) => keyOf(each) === keyOf(series) && each.unit === series.unit)) {
          const limit =
            slo && isChange(member) && member.sloAtRisk
              ? { value: slo.limit, label: `SLO ${slo.name}` }
              : statedLimitOf(member);
          const where = jobs.length > 1 ? `${member.metric} in ${member.job}` : member.metric;
          charts.set(member, { ...chartOf(member, series, found.filter(isChange), where), limit });
        }
      }
    }
  }
  return charts;
}

/** A limit that is further off than one more such change would press the step flat. */
function statedLimitOf(member: Member): Chart['limit'] {
  const isNear =
    isChange(member) &&
    Math.abs((member.statedLimit ?? Infinity) - member.after) <= Math.abs(member.after - member.before);
  return isNear ? { value: member.statedLimit ?? NaN, label: 'stated limit' } : undefined;
}

function chartOf(member: Member, series: Series, changes: Change[], where: string): Chart {
  const { unit, firstRun, recovery, suspects } = member;
  const positionOf = (run?: RunRef) => (run ? positionAt(series.runs, orderOf(run)) : series.runs.length);
  const [first, settled, back] = [firstRun, suspects.bad, recovery?.firstRun].map(positionOf);
  const undone = changes.find(({ id }) => id === member.undoes);
  const from = Math.max(0, (undone ? positionOf(undone.firstRun) : first) - AROUND.before);
  const runs = series.runs
    .map(({ start: time }, run) => ({ time, value: series.values[run] }))
    .slice(from, settled + AROUND.after);
  const title = nameOf(member);
  const common = {
    ...{ title, tone: toneOf(member), unit, runs },
    edge: { at: first - from, label: `${isChange(member) ? 'since' : member.kind} ${dayOf(firstRun.start)}` },
  };
  if (!isChange(member)) {
    return { ...common, caption: where, levels: [] };
  }
  const { before, after, shape } = member;
  const [edge, top] = [first - from, (shape === 'drift' ? settled : first) - from];
  const edges = changes.filter((other) => isSameSeries(other, member)).map((other) => positionOf(other.firstRun));
  const begin = Math.max(from, ...edges.filter((at) => at < first)) - from;
  const measured = runs.findLastIndex(({ value }) => value !== null) + 1;
  const end = Math.min(from + measured, back, ...edges.filter((at) => at > settled)) - from - 1;
  return {
    ...common,
    caption: `${levelsText(member)}${undone ? `, ${undoingText(undone.firstRun.start)}` : ''}. ${where}`,
    levels: [
      { from: begin, to: edge - 1, start: before, end: before },
      ...(top > edge ? [{ from: edge - 1, to: top, start: before, end: after }] : []),
      { from: top, to: Math.max(top, end), start: after, end: after },
    ],
  };
}
