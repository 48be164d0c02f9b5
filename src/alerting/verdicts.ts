import { greatest, groups } from 'd3-array';
import { conclude } from '../incidents/assess';
import { compileKnown } from '../incidents/decide/decide';
import { isOpen, type Incident, type Member } from '../incidents/incident';
import { recallCandidates } from '../incidents/suspects/candidates';
import { countBy } from '../model/countBy';
import type { Decision, IncidentDecision } from '../model/decision';
import { isBroken, isChange, isFiring, type Change, type JobFindings } from '../model/finding';
import type { Warning } from '../model/problems';
import type { RunRef } from '../model/run';
import type { SeriesRef } from '../model/series';
import type { Engine } from '../series/engine';
import type { SloRow } from '../series/slos';
import { seriesId } from './exportedLabels';

export interface SeriesVerdict extends SeriesRef {
  latest: { run: RunRef; value: number };
  /** The level before the regression, or else the usual one. Absent where there is a single value. */
  baseline?: number;
  /** While it is firing. `combineJobs` sets it. */
  regression?: Member<Change>;
}

/** An SLO that a series' newest value breaches. */
export interface Breach extends SloRow {
  /** It has gone on for long enough to alert. */
  lasting: boolean;
}

/** What is worked out for one job, as plain data that an index can store. Neither the clock nor a decision enters it. */
export interface JobVerdicts {
  job: string;
  /** Absent where its runs could not be read. */
  findings?: JobFindings;
  /** The only part that grows with the number of series. No rule needs it. */
  series: SeriesVerdict[];
  breaches: Breach[];
  /** Positions, counted from 0, of the watches that select one of its series. */
  usedWatches: number[];
  /** Why some of the above may be missing. */
  failures: string[];
}

export interface Verdicts {
  jobs: JobVerdicts[];
  /** The largest firing change of each series. */
  regressions: Array<Member<Change>>;
  incidents: Incident[];
  /** For each job, how many of its series have broken with nobody deciding about that. */
  broken: Map<string, number>;
  /** Positions, counted from 1, of the watches that select nothing: a mistyped name must not pass for health. */
  idleWatches: number[];
  warnings: Warning[];
}

/** From each job's own verdicts to what is firing, across jobs and under people's decisions. It analyses nothing. */
export function combineJobs(
  { settings }: Pick<Engine, 'settings'>,
  perJob: JobVerdicts[],
  decisions: Decision[]
): Pick<Verdicts, 'jobs' | 'regressions' | 'incidents' | 'broken'> & { unmatched: IncidentDecision[] } {
  const findings = perJob.flatMap((job) => job.findings ?? []);
  const { incidents, members, unmatched } = conclude(findings, decisions, settings);
  incidents.forEach((incident) => recallCandidates(incident, findings, settings));
  const largest = (same: Array<Member<Change>>) =>
    greatest(same, ({ delta }) => Math.abs(delta ?? Infinity)) ?? same[0];
  const firing = new Map(
    groups(members.filter(isChange).filter(isFiring), seriesId).map(([id, same]) => [id, largest(same)])
  );
  const knownAs = compileKnown(members);
  const troubled = new Set([...firing.values()].map(({ job }) => job));
  const jobs = perJob.map((own) => ({
    ...own,
    breaches: own.breaches.map((breach) => ({ ...breach, lasting: breach.lasting && !knownAs(breach) })),
    series: own.series.map((verdict) => {
      const regression = troubled.has(own.job) ? firing.get(seriesId(verdict)) : undefined;
      return regression || verdict.regression
        ? { ...verdict, regression, baseline: regression?.before ?? verdict.baseline }
        : verdict;
    }),
  }));
  const open = members.filter((member) => isOpen(member) && isBroken(member));
  const broken = countBy(open, ({ job }) => job);
  return { jobs, broken, regressions: [...firing.values()], incidents, unmatched };
}

/** What could not be judged this time keeps its earlier verdict: a damaged file must not look like a recovery. */
export function keepUnjudged(now: JobVerdicts, before: JobVerdicts | undefined): JobVerdicts {
  if (!before || now.failures.length === 0) {
    return now;
  }
  const judged = new Set(now.series.map(({ metric }) => metric));
  const withLost = <T extends SeriesRef>(fresh: T[] = [], earlier: T[] = []) => {
    const covered = new Set([...judged, ...fresh.map(({ metric }) => metric)]);
    return [...fresh, ...earlier.filter(({ metric }) => !covered.has(metric))];
  };
  const findings = now.findings ?? before.findings;
  return {
    ...now,
    series: withLost(now.series, before.series),
    breaches: withLost(now.breaches, before.breaches),
    usedWatches: [...new Set([...now.usedWatches, ...before.usedWatches])],
    findings: findings && { ...findings, found: withLost(now.findings?.found, before.findings?.found) },
  };
}
