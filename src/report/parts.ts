/** What the reports of checks and of incidents say alike. */
import { counted } from '../answers/columns';
import { foldedList, type Block, type Span, type Tone } from '../answers/report';
import { statusText } from '../answers/wording';
import type { Incident } from '../incidents/incident';
import type { Unjudged } from '../model/finding';
import { formatValue } from '../model/formatNumbers';
import type { Warning } from '../model/problems';
import type { RunRef } from '../model/run';
import type { Settings } from '../model/settings';
import { commitLink } from '../series/links';

export const minuteOf = (time: number) => `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

export function toneOf({ status, verdict }: Pick<Incident, 'status' | 'verdict'>): Tone {
  if (status !== 'open') {
    return status === 'known' ? 'unsure' : 'quiet';
  }
  return verdict === 'improvement' ? 'good' : verdict === 'regression' ? 'bad' : 'unsure';
}

export const badgeOf = (incident: Incident) => ({ text: statusText(incident), tone: toneOf(incident) });

export const valueText = (value: number | null, unit: string) => (value === null ? '' : formatValue(value, unit));

/** The run and the commit that it tested, each linked where that is known. */
export function runSpans(run: RunRef, settings: Settings): Span[] {
  const commit = run.commit && { text: run.commit.slice(0, 10), url: commitLink(run, settings) };
  return [{ text: run.id, url: run.link }, ...(commit ? [' (', commit, ')'] : [])];
}

/** Lists what was not judged, and the warnings, at the end of a report. */
export function caveatBlocks(unjudged: Unjudged[], warnings: Warning[]): Block[] {
  const rows = unjudged.map(({ job, metric, series, reason }) => [
    `${[metric || job, series].join(' ').trim()}: ${reason}`,
  ]);
  const messages = [...new Set(warnings.map(({ message }) => message))].map((message) => [message]);
  return [
    ...foldedList(`${rows.length} not judged`, rows),
    ...foldedList(counted(messages.length, 'warning'), messages),
  ];
}
