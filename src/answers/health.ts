/** Whether the data can be trusted: for each job, is it reporting, and do its series still measure anything. */
import { groups, sort } from 'd3-array';
import { JOB_STATES, referenceTimesOf, stateOf, type JobState, type ReferenceTimes } from '../incidents/health/state';
import { proposeAliases } from '../incidents/health/successors';
import { subjectOf } from '../incidents/seriesName';
import { findingsFor } from '../incidents/storedFindings';
import type { Activity, BrokenSeries } from '../model/activity';
import type { JobFindings } from '../model/finding';
import { dayOf, isoTime } from '../model/formatTime';
import { migrateQuery, type Query } from '../model/query';
import type { Alias } from '../model/settings';
import { listSome } from '../model/suggest';
import { createContext, type Answer, type Engine, type QueryScope } from '../series/engine';
import { counted } from './columns';
import { defineKind, type Sheet } from './kind';
import { queryOf, runOptions } from './options';

export interface JobHealth extends Activity {
  job: string;
  state: JobState;
}

export interface HealthAnswer extends Answer {
  /** The jobs that need a person come first. */
  jobs: JobHealth[];
  /** Proposed aliases, each of which would join a job to its successor. */
  aliases: Alias[];
}

export const healthKind = defineKind({
  usage: 'health <source>',
  description: 'say which jobs are failing, silent or retired, and which series are broken',
  options: { job: runOptions.job, to: runOptions.to },
  async reply(options, { engine, scope }) {
    const answer = await findHealth(engine, queryOf(options), scope);
    const { jobs, aliases, warnings } = answer;
    return { result: { jobs: jobs.map(healthJson), aliases }, sheet: healthSheet(answer), warnings };
  },
});

/** Health is of whole jobs, so only the query's jobs count. */
export async function findHealth(engine: Engine, { jobs }: Query, scope: QueryScope): Promise<HealthAnswer> {
  const context = createContext(scope);
  const findings = await findingsFor(engine, migrateQuery({ jobs }), context);
  const health = healthOf(findings, await referenceTimesOf(engine, findings, context));
  return { jobs: health, aliases: proposeAliases(findings), warnings: context.warnings() };
}

export function healthOf(jobs: JobFindings[], times: ReferenceTimes): JobHealth[] {
  return sort(
    jobs.flatMap(({ job, activity }) => (activity ? { ...activity, job, state: stateOf(activity, times) } : [])),
    (health) => !needsAttention(health),
    ({ broken }) => !broken.some(({ wasMeasured }) => wasMeasured),
    ({ state }) => JOB_STATES.indexOf(state)
  );
}

export const needsAttention = ({ state, broken }: JobHealth) =>
  state !== 'retired' && (state !== 'reporting' || broken.some(({ wasMeasured }) => wasMeasured));

function whyBroken({ wasMeasured, isZero, results }: BrokenSeries): string {
  return `${isZero ? 'a time of 0' : 'missing or 0'} in ${wasMeasured ? 'its last' : 'all its'} ${results} results`;
}

function healthJson({ job, state, newestRun, runs, runsWithResults, broken }: JobHealth) {
  return {
    ...{ job, state, newestRun: newestRun.id, newestRunAt: isoTime(newestRun.start), runs, runsWithResults },
    broken: sort(broken, ({ wasMeasured }) => !wasMeasured).map((series) => {
      const { metric, labels, stat, firstRun } = series;
      return { metric, labels, stat, firstRun: firstRun.id, since: isoTime(firstRun.start), why: whyBroken(series) };
    }),
  };
}

/** What is wrong with a job, a sentence for each thing. A series that never measured anything is not news. */
export function problemsOf({ state, newestRun, runs, runsWithResults, isFailing, broken }: JobHealth): string[] {
  const lost = broken.filter(({ wasMeasured }) => wasMeasured && state !== 'retired');
  const together = groups(lost, ({ firstRun }) => firstRun.id).map(([, same]) => {
    const subjects = listSome([...new Set(same.map(subjectOf))]);
    return `Broken since ${dayOf(same[0].firstRun.start)}: ${subjects} (${whyBroken(same[0])}).`;
  });
  const failing =
    2 * runsWithResults < runs
      ? `Only ${runsWithResults} of its last ${runs} runs left results.`
      : 'Its newest runs failed, or left no results.';
  return [
    ...together,
    ...(isFailing && state !== 'retired' ? [failing] : []),
    ...(state === 'silent' || state === 'retired' ? [`No run since ${dayOf(newestRun.start)}.`] : []),
  ];
}

export function healthSheet({ jobs, aliases }: HealthAnswer): Sheet<JobHealth> {
  const troubled = jobs.filter(needsAttention);
  const proposals = aliases.flatMap(({ name, jobs: joined }) => [
    `  - name: ${JSON.stringify(name)}`,
    '    jobs:',
    ...joined.map((job) => `      - ${JSON.stringify(job)}`),
  ]);
  return {
    rows: jobs,
    columns: [
      {
        title: 'State',
        value: ({ state }) => state,
        colours: { failing: 'red', silent: 'orange', reporting: 'green' },
        width: 95,
      },
      { title: 'Job', value: ({ job }) => job, minWidth: 260 },
      { title: 'Problems', value: (health) => problemsOf(health).join(' '), minWidth: 400, optional: true },
      { title: 'Newest run', type: 'time', value: ({ newestRun }) => newestRun.start },
      { title: 'Runs', type: 'count', value: ({ runs }) => runs },
      { title: 'With results', type: 'count', value: ({ runsWithResults }) => runsWithResults, width: 110 },
      { title: 'Broken series', type: 'count', value: ({ broken }) => broken.length, width: 120 },
    ],
    paragraphs: troubled.map((health) => ({ label: health.state, lines: [health.job, ...problemsOf(health)] })),
    notes: [
      healthSummary(jobs),
      ...(aliases.length > 0
        ? ['', 'Some jobs carry on from others. This setting joins their histories:', 'aliases:', ...proposals]
        : []),
    ],
  };
}

export function healthSummary(jobs: JobHealth[]): string {
  const [troubled, retired] = [jobs.filter(needsAttention), jobs.filter(({ state }) => state === 'retired')];
  const live = counted(jobs.length - retired.length, 'job');
  const verdict =
    troubled.length > 0
      ? `${troubled.length} of ${live} need${troubled.length > 1 ? '' : 's'} attention.`
      : `${live} reporting.`;
  return retired.length > 0 ? `${verdict} Retired: ${listSome(retired.map(({ job }) => job))}.` : verdict;
}
