import type { Command } from 'commander';
import type { Choice } from '../model/query';
import type { QueryScope, Engine } from '../series/engine';
import { listChoices } from '../answers/choices';
import { answer } from './answer';
import { queryOf, withRuns, withSeries, type SeriesOptions } from './options';
import type { Report } from './report';

export function addList(program: Command): void {
  const command = program
    .command('list <source>')
    .description("list the jobs, a job's metrics, or a metric's labels and stats");
  withSeries(withRuns(command, { jobRequired: false }), { metricRequired: false }).action(
    async (source: string, options: SeriesOptions) => {
      if (options.metric && !options.job) {
        command.error('error: --metric needs --job');
      }
      await answer(source, options, (engine, scope) => list(engine, options, scope));
    }
  );
}

async function list(engine: Engine, options: SeriesOptions, scope: QueryScope): Promise<Report> {
  const find = (of: Choice, key = '') => listChoices(engine, { ...queryOf(options), choices: { of, key } }, scope);
  if (!options.metric) {
    const [of, title] = options.job ? (['metrics', 'metric'] as const) : (['jobs', 'job'] as const);
    const { choices, warnings } = await find(of);
    const notes = choices.length === 0 ? [`No ${of} were found in ${engine.results.address}.`] : [];
    return { json: { [of]: choices }, header: [title], rows: choices.map((choice) => [choice]), notes, warnings };
  }
  const { choices: stats, warnings } = await find('stats');
  const labels: Array<[name: string, values: string[]]> = [];
  for (const name of (await find('labels')).choices) {
    labels.push([name, (await find('labelValues', name)).choices]);
  }
  return {
    json: { labels: Object.fromEntries(labels), stats },
    header: ['label', 'values'],
    rows: labels.map(([name, values]) => [name, values.join(', ')]),
    notes: [`stats: ${stats.join(', ')}`],
    warnings,
  };
}
