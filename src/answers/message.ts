/** What a person is told of an incident, by Alertmanager and by `notify` alike. */
import type { Incident } from '../incidents/incident';
import { runsText } from '../incidents/title';
import type { AlertSettings } from '../model/config';
import { printable } from '../model/printable';
import { DAY_MS } from '../model/units';
import { TRENDS_PAGE, trendsPageQuery } from '../series/trendsPage';
import { rangeText, suspectsOf } from './incidents';

/** The lines below the title and the links after them, each under the name of its annotation. */
export const MESSAGE_LINES = { jobs: 'Jobs', range: 'Range', cause: 'Likeliest cause' };
export const MESSAGE_LINKS = {
  trend_url: 'Chart',
  explanation_url: 'Explanation',
  commits_url: 'Commits',
  run_url: 'Run',
};

/** Plain text, which is empty where nothing is known. */
export type Message = Record<'title' | keyof typeof MESSAGE_LINES | keyof typeof MESSAGE_LINKS, string>;

/** Where the readers of a message reach `serve` and Grafana. */
export type Addresses = Pick<AlertSettings, 'publicUrl' | 'grafanaUrl' | 'datasourceUid'>;

/** A chart opens with this much of the level before the change. */
export const LEAD_IN_MS = 30 * DAY_MS;

const SAME_COMMIT = 'the toolchain, the test or the machines, since the commit did not change';

export function incidentMessage(incident: Incident, { publicUrl, grafanaUrl, datasourceUid }: Addresses): Message {
  const { id, title, jobs, range, members } = incident;
  const isSameCommit = range.upToCommit !== undefined && range.afterCommit === range.upToCommit;
  const from = Math.round(range.good.start - LEAD_IN_MS);
  const report = publicUrl && `${publicUrl}/report/${encodeURIComponent(id)}`;
  const variables = { ...(datasourceUid && { 'var-datasource': datasourceUid }), 'var-incident': id };
  const dashboard =
    grafanaUrl && `${grafanaUrl}/d/perftrends-incident?${new URLSearchParams(variables)}&from=${from}&to=now`;
  const trend =
    grafanaUrl && `${grafanaUrl}${TRENDS_PAGE}?${trendsPageQuery(members[0], { datasourceUid, from, to: 'now' })}`;
  return {
    title,
    jobs: jobs.join(', '),
    range: [rangeText(incident), runsText(incident)].filter(Boolean).join(', '),
    cause: suspectsOf(incident).at(0) ?? (isSameCommit ? SAME_COMMIT : ''),
    // Without Grafana, the report of `serve` has both.
    trend_url: trend ?? report ?? '',
    explanation_url: dashboard ?? report ?? '',
    commits_url: range.link ?? '',
    run_url: range.bad.link ?? '',
  };
}

const ZERO_WIDTH_SPACE = '\u200b';

/**
 * Replacements that keep text from becoming a mention or a link. Slack reads those between `<` and `>`. Its likes, such
 * as Mattermost, read a bare `@here` and Markdown's `[text](address)`. Slack has no escape for the `*` of canonical names,
 * which would end bold text, so a lookalike stands in. The patterns mean the same to Go's templates.
 */
export const CHAT_ESCAPES = [
  ['\\s+', ' '],
  ['&', '&amp;'],
  ['<', '&lt;'],
  ['>', '&gt;'],
  ['\\*', '∗'],
  ['@', `@${ZERO_WIDTH_SPACE}`],
  ['\\]\\(', `]${ZERO_WIDTH_SPACE}(`],
];

/** Runs bring their own links, so one that could break out of `<address|text>` is left out. */
export const SAFE_LINK = '^https?://[^\\s<>|]+$';

const escaped = (text: string) =>
  CHAT_ESCAPES.reduce((done, [pattern, by]) => done.replace(new RegExp(pattern, 'g'), by), printable(text));

/** In Slack's markup. `dev/rules/messageTemplates.ts` writes the same for Alertmanager. */
export function chatText(id: string, message: Message): string {
  const values: Record<string, string> = message;
  const present = (names: Record<string, string>) =>
    Object.entries(names).flatMap(([key, name]) => (values[key] ? { name, value: values[key] } : []));
  const lines = present(MESSAGE_LINES).map(({ name, value }) => `${name}: ${escaped(value)}`);
  const links = present(MESSAGE_LINKS).flatMap(({ name, value }) =>
    value.match(SAFE_LINK) ? `<${value}|${name}>` : []
  );
  return [`*${escaped(message.title)}*`, ...lines, [...links, escaped(id)].join(' · ')].join('\n');
}
