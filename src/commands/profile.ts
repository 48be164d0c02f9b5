import { sort } from 'd3-array';
import * as z from 'zod';
import { defineKind, type Column, type Sheet } from '../answers/kind';
import { flag, OUT_HELP, reportFiles, texts } from '../answers/options';
import { findProfile, profileText, type ProfileAnswer } from '../answers/profile';
import { wholeOf, withRest, type Cost, type Profile, type ProfiledFunction } from '../model/profile';
import { migrateQuery } from '../model/query';
import { profileReport } from '../report/ofProfiles';

const ROWS_IN_VIEW = 25;

type FunctionRow = ProfiledFunction & { base?: Cost };

export const profileKind = defineKind({
  usage: 'profile <source>',
  description: "list the functions of a run's profile, alone or beside another run's",
  options: {
    job: flag('<job>', 'a job or its alias', z.string()),
    metric: flag('<metric>', 'the profile, such as kube-apiserver_CPUProfile_load', z.string()),
    run: flag('<id...>', 'the run; several are merged (default: the newest with this profile)', texts.optional()),
    baseRun: flag('<id...>', 'the run to compare with', texts.optional()),
    out: flag('<file...>', OUT_HELP, reportFiles.optional()),
  },
  async reply({ job, metric, run, baseRun }, { engine, scope }) {
    const query = migrateQuery({ jobs: job, metrics: metric, profile: { runs: run, baseRuns: baseRun } });
    const answer = await findProfile(engine, query, scope);
    const { profile, base, warnings } = answer;
    const totalOf = (side: Profile) => wholeOf(side) / side.weight;
    const sheet = profileSheet(answer);
    return {
      result: { unit: profile.unit, total: totalOf(profile), baseTotal: base && totalOf(base), functions: sheet.rows },
      sheet,
      get report() {
        return profileReport(answer, sheet.rows);
      },
      warnings,
    };
  },
});

function profileSheet(answer: ProfileAnswer): Sheet<FunctionRow> {
  const { profile, base } = answer;
  const [own, ofBase] = [profile, base].map(
    (side) => new Map(side ? withRest(side, side.functions).map((each) => [each.name, each]) : [])
  );
  const unsorted = [...new Map([...ofBase, ...own]).values()].map(({ name, file }): FunctionRow => {
    const costIn = (side: typeof own) => ({ self: side.get(name)?.self ?? 0, total: side.get(name)?.total ?? 0 });
    return { name, file, ...costIn(own), base: base && costIn(ofBase) };
  });
  const rows = sort(
    unsorted,
    ({ self }) => -self,
    ({ total }) => -total
  );
  const { unit } = profile;
  const cost = (title: string, value: Column<FunctionRow>['value']): Column<FunctionRow> => ({
    title,
    value,
    unit: () => unit,
  });
  const inView = new Set(rows.slice(0, ROWS_IN_VIEW));
  return {
    rows,
    isRoutine: (row) => !inView.has(row),
    columns: [
      cost('Self', ({ self }) => self),
      cost('Total', ({ total }) => total),
      ...(base ? [cost('Base self', (row) => row.base?.self), cost('Base total', (row) => row.base?.total)] : []),
      { title: 'Function', value: ({ name }) => name, minWidth: 400 },
    ],
    notes: [profileText(answer)],
  };
}
