/** Where a notification's links lead. Labels hold no build id, so each link is worked out when it is followed. */
import { greatest } from 'd3-array';
import { findChanges } from '../answers/changes';
import { LEAD_IN_MS } from '../answers/message';
import type { Member } from '../incidents/incident';
import type { AlertSettings } from '../model/config';
import type { Change } from '../model/finding';
import { formatDelta, formatValue } from '../model/formatNumbers';
import { migrateQuery } from '../model/query';
import type { RunRef } from '../model/run';
import type { SeriesRef } from '../model/series';
import type { Engine } from '../series/engine';
import { describeSeries } from '../series/series';
import { TRENDS_PAGE, trendsPageQuery } from '../series/trendsPage';
import { seriesId } from './exportedLabels';
import type { Link } from './rules';
import type { SeriesVerdict } from './verdicts';

/** An address, or a sentence on why there is none. */
export type Destination = { url: string } | { why: string };

/** The series' newest regression, which may be over: people follow links after the alert has resolved, too. */
export async function lastRegression(engine: Engine, verdict: SeriesRef): Promise<Member<Change> | undefined> {
  const query = migrateQuery({ jobs: [verdict.job], metrics: [verdict.metric] });
  const { changes } = await findChanges(engine, query, {});
  const alerted = changes.filter((change) => change.alert && seriesId(change) === seriesId(verdict));
  return greatest(alerted, ({ confirmedRun }) => confirmedRun.start);
}

export function destinationOf(
  link: Link,
  verdict: SeriesVerdict,
  change: Change | undefined,
  settings: AlertSettings
): Destination {
  switch (link) {
    case 'trend':
      return trendPage(verdict, (change?.suspects.good ?? verdict.latest.run).start, settings);
    case 'last-run':
      return runPage(verdict.latest.run);
    case 'first-run':
      return change ? runPage(change.firstRun) : NO_REGRESSION;
    case 'commits':
      return change ? commitsPage(change) : NO_REGRESSION;
  }
}

const NO_REGRESSION = { why: 'This series has no recent regression, or it has been accepted.' };

function runPage({ link }: RunRef): Destination {
  return link ? { url: link } : { why: "Set runUrl in the config, and this link opens the run's page." };
}

function commitsPage({ suspects: { link, sameCommit } }: Change): Destination {
  if (sameCommit) {
    return { why: 'The commit did not change, so look at the toolchain, the test and the machines.' };
  }
  return link ? { url: link } : { why: 'The runs name no commit, or no repository; repoUrl in the config gives one.' };
}

function trendPage(series: SeriesRef, since: number, { grafanaUrl, datasourceUid }: AlertSettings): Destination {
  if (grafanaUrl === undefined) {
    return { why: 'Set alerts.grafanaUrl in the config, and this link opens the trend.' };
  }
  const query = trendsPageQuery(series, { datasourceUid, from: Math.round(since - LEAD_IN_MS), to: 'now' });
  return { url: `${grafanaUrl}${TRENDS_PAGE}?${query}` };
}

/** What is known of a series, as plain text, for a link that has nowhere to lead. */
export function describeVerdict(verdict: SeriesVerdict, change: Change | undefined): string {
  const value = (number: number) => formatValue(number, verdict.unit);
  const run = ({ id, commit }: RunRef) => `run ${id}${commit ? ` (commit ${commit})` : ''}`;
  const history = change && [
    `Changed: ${formatDelta(change.delta)}, from ${value(change.before)} to ${value(change.after)}`,
    `Last good: ${run(change.suspects.good)}`,
    `First shifted: ${run(change.firstRun)}`,
  ];
  const newest = `Newest: ${value(verdict.latest.value)} in ${run(verdict.latest.run)}`;
  return [`${verdict.job}: ${describeSeries(verdict)}`, ...(history ?? []), newest].join('\n');
}
