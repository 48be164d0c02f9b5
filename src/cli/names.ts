import type { Command } from 'commander';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../formats/readArtifact';
import { formatLabels } from '../model/labels';
import { listSome } from '../model/suggest';
import { createNamer } from '../names/namer';
import { readConfig } from '../node/readConfig';
import { explainNames, type NamesAnswer } from '../answers/names';
import { answer } from './answer';
import { queryOf, withRuns, withSeries, type SeriesOptions } from './options';
import { print, type Report } from './report';

interface NamesOptions extends SeriesOptions {
  in?: string;
}

export function addNames(program: Command): void {
  const command = program
    .command('names [name...]')
    .description('show what pod and node names become; reads a name a line from standard input if none is given')
    .option('--in <source>', "show the raw names behind a metric's series instead, and propose rules");
  withSeries(withRuns(command, { jobRequired: false }), { metricRequired: false }).action(
    async (names: string[], options: NamesOptions) => {
      if (options.in === undefined) {
        if (names.length === 0 && process.stdin.isTTY) {
          command.error('error: give names as arguments, or a name a line on standard input');
        }
        print(await explain(names.length > 0 ? names : await readLines(), options), options.format);
      } else if (options.job && options.metric) {
        await answer(options.in, options, async (engine, scope) =>
          merges(await explainNames(engine, queryOf(options), scope))
        );
      } else {
        command.error('error: --in needs --job and --metric');
      }
    }
  );
}

async function readLines(): Promise<string[]> {
  const lines = decodeText(await buffer(process.stdin)).split(/[\r\n]+/);
  return lines.map((line) => line.trim()).filter(Boolean);
}

async function explain(given: string[], options: NamesOptions): Promise<Report> {
  const namer = createNamer((await readConfig(options)).namingRules);
  const names = given.map((name) => ({ name, ...namer.explain(name) }));
  return {
    json: { names },
    header: ['name', 'canonical', 'component', 'node group', 'rule'],
    rows: names.map(({ name, canonical, component = '', nodeGroup = '', rule }) => [
      name,
      canonical,
      component,
      nodeGroup,
      rule,
    ]),
  };
}

function merges({ rows, proposals, warnings }: NamesAnswer): Report {
  return {
    json: { rows, proposals },
    header: ['labels', 'rules', 'runs', 'members', 'raw names'],
    rows: rows.map((row) => [
      formatLabels(row.labels),
      row.rules.join(', '),
      row.runs,
      row.members,
      listSome(row.rawNames),
    ]),
    notes: proposals.flatMap(({ label, rule, merges }) => [
      `The values of ${label} do not recur. Add this under namingRules:`,
      `  - ${JSON.stringify(rule)}`,
      ...merges.map(({ canonical, values }) => `    # ${canonical}: ${listSome(values)}`),
    ]),
    warnings,
  };
}
