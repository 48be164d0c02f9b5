import { Option, type Command } from 'commander';
import { UserError } from '../model/problems';
import { checkSlos, type SloAnswer } from '../answers/slo';
import { answer } from './answer';
import { deltaCell, seriesColumns, valueCell } from './cells';
import { queryOf, withRuns, withSeries, type SeriesOptions } from './options';
import type { Report } from './report';

interface SloOptions extends SeriesOptions {
  failOn?: 'breach';
}

export function addSlo(program: Command): void {
  const command = program.command('slo <source>').description('check the newest results against their SLOs');
  withSeries(withRuns(command, { jobRequired: true }), { metricRequired: false })
    .addOption(new Option('--fail-on <what>', 'exit with 1 if the newest run breaches one').choices(['breach']))
    .action(async (source: string, options: SloOptions) => {
      const { breached } = await answer(source, options, async (engine, scope) => {
        const checked = await checkSlos(engine, queryOf(options), scope);
        const current = checked.rows.filter(({ status, runsSince }) => status === 'breached' && runsSince === 0);
        return { ...report(checked), breached: current.length };
      });
      if (options.failOn && breached > 0) {
        throw new UserError(`--fail-on breach: found ${breached}.`);
      }
    });
}

function report({ rows, warnings }: SloAnswer): Report {
  const naming = seriesColumns(rows);
  return {
    json: { rows: rows.map(({ run, lastBreach, ...rest }) => ({ ...rest, run: run.id, lastBreach: lastBreach?.id })) },
    header: ['status', 'headroom', ...naming.header, 'value', 'limit', 'breaches', 'runs'],
    rows: rows.map((row) => [
      row.status,
      deltaCell(row.headroom),
      ...naming.of(row),
      valueCell(row.value, row.unit),
      valueCell(row.slo.limit, row.unit),
      row.breaches,
      row.runs,
    ]),
    warnings,
  };
}
