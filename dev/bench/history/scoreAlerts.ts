/** Scores what a person on call would have been told over a real history. */
import { group, groups, min, sort } from 'd3-array';
import type { Member } from '../../../src/incidents/incident';
import { isChange, type Change } from '../../../src/model/finding';
import type { History } from './histories';
import type { Edge, Labels } from './labels';
import { replay } from './replay';

/** A change finds a labelled step where it begins within so many runs of it. */
const NEAR_RUNS = 15;
/** A message tells of a rise where it comes at most so many runs before it, or after. */
const IN_TIME = { before: 10, after: 30 };
/** A rise of this much that begins after its incident's message is out of time was swallowed: nobody hears of it. */
const LARGE_RISE = 0.2;

const firedAt = ({ alert }: Member) => Number(alert?.firedRun.id);

export function scoreAlerts(history: History, { steps, events }: Labels): Record<string, number> {
  const members = replay(history);
  const changes = members.filter(isChange);
  const ofSeries = group(changes, ({ labels }) => labels.Name);
  const messagesOf = <M extends Member>(some: M[]) =>
    groups(
      some.filter(({ alert }) => alert),
      ({ incident }) => incident
    ).map(([, alerts]) => ({ sent: min(alerts, firedAt) ?? NaN, alerts }));
  const messages = sort(messagesOf(changes), ({ sent }) => sent);
  const heard = new Set<Labels['events'][number]>();
  for (const { sent, alerts } of messages) {
    const isTold = ({ series, run }: Edge) =>
      sent >= run - IN_TIME.before &&
      sent <= run + IN_TIME.after &&
      alerts.some(({ labels }) => labels.Name === series);
    const event = events.find((each) => !heard.has(each) && each.rises.some(isTold));
    if (event) {
      heard.add(event);
    }
  }
  const swallows = ({ sent, alerts }: (typeof messages)[number]) =>
    alerts.some(({ firstRun, delta }) => Number(firstRun.id) > sent + IN_TIME.after && (delta ?? 0) >= LARGE_RISE);
  return {
    'steps found': steps.filter((step) => ofSeries.get(step.series)?.some((each) => finds(each, step, history))).length,
    'events heard': [...heard].filter(({ hasStep }) => hasStep).length,
    swallowed: messages.filter(swallows).length,
    messages: messages.length,
    'messages on presence': messagesOf(members).length - messages.length,
  };
}

function finds({ shape, before, after, firstRun }: Change, { series, run, isUp }: Edge, history: History): boolean {
  const valuesUpTo = (end: number) =>
    history.series.get(series)?.filter((value, at) => at < end && value !== null).length;
  const lag = (valuesUpTo(Number(firstRun.id)) ?? NaN) - (valuesUpTo(run) ?? NaN);
  return after > before === isUp && (shape === 'drift' ? lag : Math.abs(lag)) <= NEAR_RUNS;
}
