import * as z from 'zod';
import { checkSheet } from '../answers/check';
import { defineKind } from '../answers/kind';
import {
  detectionOptions,
  filters,
  flag,
  keyValues,
  OUT_HELP,
  queryOf,
  reportFiles,
  seriesOptions,
  texts,
  triageOption,
} from '../answers/options';
import { checkRuns } from '../check/check';
import { withMetadata } from '../check/chooseRuns';
import type { CheckRow } from '../check/rows';
import { assumptionOf, headlineOf } from '../check/wording';
import { migrateQuery } from '../model/query';
import { checkReport } from '../report/ofCheck';
import { functionJson, functionsIn } from '../series/runProfiles';

const EXIT_STATUS = { pass: 0, fail: 1, undecided: 3 };

export const checkKind = defineKind({
  usage: 'check <new...>',
  description: "judge new results, such as a pull request's, by a job's history; exits with 0, 1 or 3 (undecided)",
  source: 'against',
  sourceHelp: 'the SOURCE that holds the history',
  mayLackSource: true,
  options: {
    new: texts,
    ...seriesOptions,
    minSize: detectionOptions.minSize,
    ...triageOption,
    repo: flag('<dir>', "a local clone, whose commits put the base's runs in order", z.string().optional()),
    newJob: flag('<job>', 'the job to take from NEW, where it holds several', z.string().optional()),
    newRuns: flag('<filter...>', 'the runs to take from NEW, as in --run-where', filters.optional()),
    meta: flag('<key=value...>', 'a fact about the new runs, for --split-by', keyValues.optional()),
    out: flag('<file...>', OUT_HELP, reportFiles.optional()),
  },
  async reply(options, { engine, scope, open }) {
    const sources = await Promise.all([...new Set(options.new)].map(open));
    const { comparison } = migrateQuery({ comparison: { new: { jobs: options.newJob, filters: options.newRuns } } });
    const news = sources.map((source) => withMetadata(source, options.meta ?? {}));
    const check = await checkRuns(engine, { ...queryOf(options), comparison }, scope, news);
    const { verdict, job, settle, rows, unjudged, baseRuns, newRuns, warnings } = check;
    return {
      result: {
        verdict,
        job,
        summary: `${headlineOf(check)}.`,
        settle,
        assumed: assumptionOf(check) ?? null,
        baseRuns: baseRuns.length,
        newRuns: newRuns.map(({ id }) => id),
        rows: rows.map(rowJson),
        unjudged,
        differences: check.differences,
        functions: functionsIn(check.profiles).map(functionJson),
      },
      sheet: checkSheet(check),
      get report() {
        return checkReport(check, engine.settings);
      },
      exitStatus: EXIT_STATUS[verdict],
      warnings,
    };
  },
});

function rowJson({ series: _, isRegular: __, ...row }: CheckRow) {
  return row;
}
