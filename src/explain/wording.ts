/** An explanation as a paragraph for a bug report. */
import { groups } from 'd3-array';
import { nameOf } from '../incidents/seriesName';
import { runsText } from '../incidents/title';
import { dayOf } from '../model/formatTime';
import { formatLabels } from '../model/labels';
import { fullKey } from '../model/series';
import { describeSeries } from '../series/series';
import { functionsText } from '../series/runProfiles';
import type { Explanation } from './explain';
import type { Neighbour } from './steadyNeighbours';
import type { MovedMembers } from './whoMoved';

const NAMED = 3;
const NEIGHBOURS_NAMED = 5;

/** The parts of the paragraph. */
export const sentencesOf = (explanation: Explanation) => [
  whatHappened(explanation),
  ...answersOf(explanation).map(({ text }) => text),
];

/** Each answers one question. What the runs cannot answer is left out. */
export const answersOf = (explanation: Explanation) => [
  ...evidenceOf(explanation),
  ...answered({ 'Which commit': suspectText(explanation) }),
];

const answered = (answers: Record<string, string | false>) =>
  Object.entries(answers).flatMap(([question, text]) => (text ? { question, text } : []));

/** The answers that were measured, for a page that lists the suspects itself. */
export function evidenceOf(explanation: Explanation): Array<{ question: string; text: string }> {
  const { members, steady, profiles } = explanation;
  // Of several stats of one measurement, only the first is named.
  const nearest = groups(steady, (each) => fullKey({ ...each, stat: '', unit: '' })).map(([, [first]]) => first);
  const flat = [...new Set(nearest.map(neighbourText))].slice(0, NEIGHBOURS_NAMED);
  return answered({
    'Who moved': members.length > 0 && moversText(members[0], explanation),
    'What did not move': flat.length > 0 && `These stayed flat: ${flat.join('; ')}.`,
    'Which function': functionsText(profiles),
  });
}

function whatHappened({ incident }: Explanation): string {
  return `${incident.title}, since ${dayOf(incident.since)}: ${runsText(incident)}.`;
}

function moversText(movers: MovedMembers, { incident }: Explanation): string {
  const { moved, of, isFew, names, shared } = movers;
  const isFirst = describeSeries(movers) === describeSeries(incident.members[0]);
  const whose = isFirst ? `its ${of} members` : `the ${of} members of ${nameOf(movers)}`;
  if (moved === 0) {
    return `None of ${whose} stands out from the old range.`;
  }
  const count = moved === of ? `All of ${whose} moved` : `${isFew ? 'Only ' : ''}${moved} of ${whose} moved`;
  const rest = moved < of && !isFew ? ' out of the usual range' : '';
  const which = isFew
    ? `: ${names.slice(0, NAMED).join(', ')}${moved > NAMED ? ` and ${moved - NAMED} more` : ''}`
    : '';
  const share = moved > 1 && formatLabels(shared) ? ` They share ${formatLabels(shared)}.` : '';
  return `${count}${rest}${which}.${share}`;
}

/** Its name, and what sets it apart where the name does not say. */
function neighbourText(neighbour: Neighbour): string {
  const name = nameOf(neighbour);
  const unsaid = neighbour.differsBy.filter((word) => !name.toLowerCase().includes(word.toLowerCase()));
  return unsaid.length > 0 ? `${name} (${unsaid.join(', ')})` : name;
}

/** What was seen to differ goes before what is guessed. */
function suspectText({ incident: { differences, range }, candidates }: Explanation): string {
  const seen = differences
    .slice(0, NAMED)
    .map(({ key, before, after }) => `${key} went from ${before ?? 'unset'} to ${after ?? 'unset'}`);
  const [first] = candidates;
  const { afterCommit, upToCommit } = range;
  const among = candidates.length > 1 ? `The first of ${candidates.length} candidates` : 'The only candidate';
  const unranked =
    afterCommit === upToCommit
      ? 'The runs on both sides tested the same commit.'
      : `The commits after ${afterCommit?.slice(0, 10)} and up to ${upToCommit?.slice(0, 10)} were not ranked, which takes --repo.`;
  return [
    seen.length > 0 && `At the same time, ${[...new Set(seen)].join(', and ')}.`,
    first
      ? `${among} is ${first.pr === null ? first.commit.slice(0, 10) : `#${first.pr}`}, "${first.title}". ${first.why}`
      : afterCommit && upToCommit && unranked,
  ]
    .filter(Boolean)
    .join(' ');
}
