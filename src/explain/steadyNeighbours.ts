/** What stayed flat rules causes out: if only LIST is slower, it is not the network. */
import { least, sort } from 'd3-array';
import { distanceOf, stayedFlat } from '../analysis/stayedFlat';
import { isChange } from '../model/finding';
import { labelValue } from '../model/labels';
import { fullKey, type SeriesRef } from '../model/series';
import { planMetrics, readSeries } from '../series/loadSeries';
import { refOf } from '../series/series';
import { isSplitLike, sidesOf, type IncidentRuns } from './incidentRuns';

const MOST = { metrics: 3, neighbours: 50, differences: 2 };

export interface Neighbour extends SeriesRef {
  /** What sets it apart from the nearest series that moved: its job, its stat, or values of its labels. */
  differsBy: string[];
}

/** The flat series of the metrics that moved. Those nearest to the incident's first series come first. */
export async function steadyNeighbours(incidentRuns: IncidentRuns): Promise<Neighbour[]> {
  const { engine, query, context, incident, histories } = incidentRuns;
  const changes = incident.members.filter(isChange);
  const moved = new Set(incident.members.map(fullKey));
  const metrics = [...new Set(changes.map(({ metric }) => metric))].slice(0, MOST.metrics);
  const whole = { ...query, metrics, stats: [], filters: [], nodeGroups: [] };
  const plans = metrics.length > 0 ? await planMetrics(engine, whole, histories, { ...context, warn() {} }) : [];
  const neighbours: Neighbour[] = [];
  for (const plan of sort(plans, ({ metric }) => metrics.indexOf(metric))) {
    const ofMetric = changes.filter(({ metric }) => metric === plan.metric);
    const alike = ofMetric.filter((change) => isSplitLike(plan, change));
    const member = alike.find(({ job }) => job === plan.job.name) ?? ofMetric[0];
    const { before, after } = sidesOf(incidentRuns, plan, member);
    for (const series of await readSeries(engine, { ...plan, runs: [...before, ...after] }, context)) {
      const side = (from: number, to?: number) => series.values.slice(from, to).filter((value) => value !== null);
      const isFlat = stayedFlat(side(0, before.length), side(before.length), distanceOf(member.before, member.after));
      if (isFlat && !moved.has(fullKey(series))) {
        const ways = ofMetric.map((change) => differences(series, change));
        neighbours.push({ ...refOf(series), differsBy: least(ways, ({ length }) => length) ?? [] });
      }
    }
  }
  const near = neighbours.filter(({ differsBy }) => differsBy.length <= MOST.differences);
  const [headline] = incident.members;
  return sort(
    near,
    ({ metric }) => Number(metric !== headline.metric),
    (each) => differences(each, headline).length,
    // A count that stayed flat says less than a lower percentile.
    ({ unit }) => Number(unit !== headline.unit)
  ).slice(0, MOST.neighbours);
}

function differences(series: SeriesRef, other: SeriesRef): string[] {
  const names = Object.keys({ ...series.labels, ...other.labels });
  const differing = names.filter((name) => labelValue(series.labels, name) !== labelValue(other.labels, name));
  const values = differing.map((name) => labelValue(series.labels, name) || `no ${name}`);
  return [
    // A container is mostly named after its component.
    ...new Set(values),
    ...(series.stat === other.stat ? [] : [series.stat]),
    ...(series.job === other.job ? [] : [series.job]),
  ];
}
