import { greatest, sum } from 'd3-array';
import { isChange } from '../model/finding';
import { NODE_GROUP, normalLabels, POD_NAME, type Labels } from '../model/labels';
import type { SeriesRef } from '../model/series';
import { membersMoved, type RawMember, type Sides } from '../series/membersMoved';
import { refOf } from '../series/series';
import { isSplitLike, type IncidentRuns } from './incidentRuns';

/** So many of an incident's series are looked into. Each costs the raw rows of six runs. */
const MOST_SERIES = 12;
const MOST_NAMES = 50;

/** The members behind one changed series. */
export interface MovedMembers extends SeriesRef {
  moved: number;
  of: number;
  /** They are a minority, and the others stayed where they were. */
  isFew: boolean;
  /** In one typical run, the farthest first. */
  names: string[];
  /** Their node group, and the labels that set them apart from the others. A `*` stands for the rest of a name. */
  shared: Labels;
  /** The values of all members, in a run of each side. */
  values: Sides<number>;
}

/** For those of the incident's series that have several members. */
export async function whoMoved(
  { engine, context, incident, histories }: IncidentRuns,
  most = MOST_SERIES
): Promise<MovedMembers[]> {
  const plans = histories.flatMap((history) => history.plans);
  const all: MovedMembers[] = [];
  for (const change of incident.members.filter(isChange)) {
    const plan = plans.find(
      (each) => each.job.name === change.job && each.metric === change.metric && isSplitLike(each, change)
    );
    const spread = plan && all.length < most && (await membersMoved(engine, change, plan, context));
    if (spread) {
      const { moved, of, isFew, runs, side, run } = spread;
      const typical = runs[side][run];
      const movers = spread.members.map((member) => typical[member]);
      const nearest = { before: runs.before[runs.before.length - 1], after: runs.after[0], [side]: typical };
      const valuesOf = (members: RawMember[]) => members.map(({ value }) => value);
      all.push({
        ...refOf(change),
        moved,
        of,
        isFew,
        names: movers.slice(0, MOST_NAMES).map(namerAmong(typical)),
        shared: sharedBy(movers, typical),
        values: { before: valuesOf(nearest.before), after: valuesOf(nearest.after) },
      });
    }
  }
  return all;
}

/** Names a member by the label that tells most members apart. */
function namerAmong(members: RawMember[]): (member: RawMember) => string {
  const valueOf = ({ labels, row }: RawMember, column = 0) => labels[column]?.values[row] ?? '';
  const distinct = (column: number) => new Set(members.map((member) => valueOf(member, column))).size;
  const [{ labels }] = members;
  const column = greatest(labels.keys(), (at) => distinct(at) + Number(labels[at].name === POD_NAME));
  return (member) => valueOf(member, column);
}

function sharedBy(movers: RawMember[], all: RawMember[]): Labels {
  const labelsOf = ({ labels, row, group }: RawMember) =>
    new Map([...Object.entries(group), ...labels.map(({ name, values }) => [name, values[row]] as const)]);
  const [own, everyone] = [movers.map(labelsOf), all.map(labelsOf)];
  const shared = [...(own.at(0)?.keys() ?? [])].flatMap((name): Array<[string, string]> => {
    const values = own.map((labels) => labels.get(name) ?? '');
    const isSame = values.every((value) => value === values[0]);
    const start = isSame ? values[0] : commonWords(values);
    const othersWithIt = sum(everyone, (labels) => Number(labels.get(name)?.startsWith(start))) - own.length;
    const setsApart = own.length > 1 && 2 * othersWithIt < everyone.length - own.length;
    return start && (setsApart || (isSame && name === NODE_GROUP)) ? [[name, isSame ? start : `${start}*`]] : [];
  });
  return normalLabels(shared);
}

/** The whole words that all begin with. */
function commonWords(texts: string[]): string {
  const [first, ...others] = texts.map((text) => text.split(/(?<=[-._/])/));
  const end = first.findIndex((word, at) => others.some((words) => words[at] !== word));
  return first.slice(0, end < 0 ? undefined : end).join('');
}
