import * as z from 'zod';
import { caveatOf, counted, quantityColumn, seriesColumns } from '../answers/columns';
import { defineKind, type Sheet } from '../answers/kind';
import { flag, OUT_HELP, queryOf, reportFiles, seriesOptions, triageOption } from '../answers/options';
import { compareReleases, type Release, type ReleaseRow } from '../release/compareReleases';
import { releaseHeadline, releaseReport } from '../report/ofRelease';

const { runs: _, from: __, to: ___, ...selection } = seriesOptions;

export const releaseKind = defineKind({
  usage: 'release <source> <old> <new>',
  description: 'tell what got better and worse between two git refs (with --repo), versions or dates',
  options: {
    old: z.string(),
    new: z.string(),
    ...selection,
    ...triageOption,
    repo: flag('<dir>', 'a local clone, which has the refs and the pull requests between them', z.string().optional()),
    out: flag('<file...>', OUT_HELP, reportFiles.optional()),
  },
  async reply(options, { engine, scope }) {
    const release = await compareReleases(engine, queryOf(options), [options.old, options.new], scope);
    const { rows, incidents, commits, unjudged, warnings } = release;
    return {
      result: {
        rows: rows.map(({ history, lastRuns, ...row }) => row),
        incidents: incidents.map(({ id, status, verdict, title }) => ({ id, status, verdict, title })),
        commits: commits.map(({ commit, pr, title }) => ({ commit, pr, title })),
        unjudged,
      },
      sheet: releaseSheet(release),
      report: await releaseReport(release, engine),
      warnings,
    };
  },
});

function releaseSheet(release: Release): Sheet<ReleaseRow> {
  const { rows, incidents, unjudged } = release;
  return {
    rows,
    isRoutine: ({ verdict }) => verdict === 'same',
    columns: [
      { title: 'Verdict', value: ({ verdict }) => verdict },
      { title: 'Delta', type: 'percent', value: ({ delta }) => delta },
      quantityColumn('Before', ({ before }) => before),
      quantityColumn('After', ({ after }) => after),
      ...seriesColumns(rows),
      { title: 'Incidents', value: (row) => row.incidents.join(' ') },
    ],
    notes: [`${releaseHeadline(release)}.`, `The range holds ${counted(incidents.length, 'incident')}.`],
    caveat: caveatOf(unjudged),
  };
}
