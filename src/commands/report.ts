import { findIncidents, incidentsKind } from '../answers/incidents';
import { defineKind } from '../answers/kind';
import { flag, OUT_HELP, queryOf, reportFiles } from '../answers/options';
import { incidentsReport } from '../report/ofIncidents';

const { failOn: _, ...choice } = incidentsKind.options;

export const reportKind = defineKind({
  usage: 'report <source>',
  description: 'write the incidents as one file that can be attached, or pasted as a comment',
  options: { ...choice, out: flag('<file...>', OUT_HELP, reportFiles) },
  async reply(options, { engine, scope }) {
    const query = queryOf(options);
    const answer = await findIncidents(engine, query, scope, { statuses: options.status, id: options.incident });
    const report = await incidentsReport(engine, query, scope, answer, { isAlone: Boolean(options.incident) });
    return {
      result: { files: options.out, summary: report.title, incidents: answer.incidents.map(({ id }) => id) },
      sheet: { rows: [], columns: [], notes: [`${report.title}. Wrote ${options.out.join(' and ')}.`] },
      report,
      warnings: answer.warnings,
    };
  },
});
