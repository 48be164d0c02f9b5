import { groups, max, min } from 'd3-array';
import * as z from 'zod';
import { timeInName } from '../../formats/artifactName';
import { fingerprint } from '../../model/fingerprint';
import type { Warning } from '../../model/problems';
import { timeOfBuild, type Run } from '../../model/run';
import { withoutSecrets } from '../../model/secrets';
import { labelsSchema, runSchema, warningSchema } from '../schemas';
import { withoutProfiles, type Found } from './findResultFiles';
import { pathOf, resultFileSchema, warningsAbout } from './resultFile';

export const runRecordSchema = z.object({
  run: runSchema,
  artifacts: z.array(
    z.object({
      metric: z.string(),
      file: resultFileSchema,
      /** Which of a file's many runs are this one. */
      parts: z.array(z.string()).optional(),
      steps: labelsSchema.optional(),
    })
  ),
  warnings: z.array(warningSchema),
});
/** A run, and where its artifacts are. */
export type RunRecord = z.output<typeof runRecordSchema>;

/** What is recorded about a run apart from its results, as by Prow. */
export type RunFacts = Pick<Run, 'job' | 'id'> & Partial<Omit<Run, 'metrics' | 'revision'>>;

/** Facts that were recorded win; the files' names and contents fill in the rest. */
export function runRecord(facts: RunFacts, found: Found[], warnings: Warning[] = []): RunRecord {
  const told = found.flatMap(({ run }) => run ?? []);
  const readable = found.filter((each): each is Found & { metric: string } => each.metric !== undefined);
  const stepList = told.flatMap(({ steps = {} }) => Object.entries(steps));
  const steps = stepList.length > 0 ? Object.fromEntries(stepList) : undefined;
  const artifacts = groups(readable, ({ metric, file }) => `${metric}\0${pathOf(file)}`).map(([, own]) => {
    const [{ metric, file, part }] = own;
    return { metric, file, parts: part === undefined ? undefined : own.flatMap((each) => each.part ?? []), steps };
  });
  const unreadable = found.filter(({ metric }) => metric === undefined);
  const allWarnings = [...warnings, ...unreadable.flatMap((each) => warningsAbout(each.file, facts.id, each))];
  const verdicts = told.flatMap(({ passed }) => passed ?? []);
  const run = {
    ...facts,
    start:
      facts.start ??
      // Prow issues the id as the run starts. Its files are written hours later, or collected days later.
      timeOfBuild(facts.id) ??
      min(withoutProfiles(found), ({ time, run }) => run?.start ?? time) ??
      timeInName(facts.id)?.time ??
      facts.end ??
      min(withoutProfiles(found), ({ file }) => file.modified) ??
      0,
    end: facts.end ?? max(told, ({ end }) => end),
    result: facts.result ?? (verdicts.length === 0 ? 'unknown' : verdicts.every(Boolean) ? 'success' : 'failure'),
    commit: facts.commit ?? told.find(({ commit }) => commit)?.commit,
    repo: facts.repo ?? told.find(({ repo }) => repo)?.repo,
    version: facts.version ?? told.find(({ version }) => version)?.version,
    metadata: Object.fromEntries([...told, facts].flatMap(({ metadata }) => Object.entries(metadata ?? {}))),
    metrics: [...new Set(artifacts.map(({ metric }) => metric))].sort(),
    final: facts.final === true && !allWarnings.some(({ transient }) => transient),
  };
  // A file of many runs changes with each that is added, while the earlier ones do not.
  const files = new Set(readable.map(({ file, digest }) => digest ?? file));
  return {
    run: withoutSecrets({ ...run, revision: fingerprint([...files]) }),
    artifacts,
    warnings: allWarnings,
  };
}
