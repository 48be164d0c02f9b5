import { Option, type Command } from 'commander';
import { groups } from 'd3-array';
import { replayAlerts } from '../alerting/replayAlerts';
import { UserError } from '../model/problems';
import { readConfig } from '../node/readConfig';
import { findChanges, type ChangeRow, type ChangesAnswer } from '../answers/changes';
import { answer } from './answer';
import { deltaCell, isoTime, seriesColumns, valueCell } from './cells';
import { queryOf, withDetection, withRuns, withSeries, type SeriesOptions } from './options';
import { replayReport } from './replay';
import type { Report } from './report';

interface ChangesOptions extends SeriesOptions {
  failOn?: 'regression' | 'change';
  replay?: boolean;
}

export function addChanges(program: Command): void {
  const command = program.command('changes <source>').description('find lasting shifts and drifts, worst first');
  withDetection(withSeries(withRuns(command, { jobRequired: true }), { metricRequired: false }))
    .addOption(
      new Option('--fail-on <what>', 'exit with 1 if one is found and not accepted').choices(['regression', 'change'])
    )
    .addOption(new Option('--replay', 'show when alerts would have fired and resolved').conflicts('failOn'))
    .action(async (source: string, options: ChangesOptions) => {
      if (options.replay) {
        return replay(source, options);
      }
      const { changes } = await answer(source, options, async (engine, scope) => {
        const found = await findChanges(engine, queryOf(options), scope);
        return { ...report(found), changes: found.changes };
      });
      const { failOn } = options;
      const failing = changes.filter(
        ({ verdict, accepted }) => !accepted && (failOn === 'change' || verdict === failOn)
      );
      if (failing.length > 0) {
        throw new UserError(`--fail-on ${failOn}: found ${failing.length}.`);
      }
    });
}

async function replay(source: string, options: ChangesOptions): Promise<void> {
  const { watches } = (await readConfig(options)).alerts;
  await answer(source, options, async (engine, scope) =>
    replayReport(await replayAlerts(engine, watches, queryOf(options), scope))
  );
}

function report({ changes, seriesCount, warnings }: ChangesAnswer): Report {
  const naming = seriesColumns(changes);
  const summary = `${changes.length} lasting ${changes.length === 1 ? 'change' : 'changes'} in ${seriesCount} series.`;
  return {
    json: { changes: changes.map(changeJson) },
    header: ['group', 'verdict', 'change', ...naming.header, 'before', 'after', 'first run'],
    rows: changes.map((change) => [
      change.group,
      [change.verdict, change.shape === 'drift' && '(drift)', change.accepted && '(accepted)']
        .filter(Boolean)
        .join(' '),
      deltaCell(change.delta),
      ...naming.of(change),
      valueCell(change.before, change.unit),
      valueCell(change.after, change.unit),
      change.firstRun.id,
    ]),
    notes: [...groups(changes, ({ group }) => group).map(([, [worst]]) => whereToLook(worst)), summary],
    warnings,
  };
}

function whereToLook({ group, firstRun, suspects: { good, bad, uncertain, sameCommit, link } }: ChangeRow): string {
  const edge = uncertain ? `, or in any run after ${good.id} up to ${bad.id}` : '';
  const commits = sameCommit ? 'The commit did not change.' : (link ?? '');
  return `Group ${group} began on ${isoTime(firstRun.start).slice(0, 10)}${edge}. ${commits}`.trimEnd();
}

function changeJson({ previousRun, firstRun, confirmedRun, suspects, ...rest }: ChangeRow): object {
  const { good, bad, uncertain, sameCommit, link } = suspects;
  return {
    ...rest,
    previousRun: previousRun.id,
    firstRun: firstRun.id,
    confirmedRun: confirmedRun.id,
    time: isoTime(firstRun.start),
    suspects: {
      afterRun: good.id,
      upToRun: bad.id,
      afterCommit: good.commit,
      upToCommit: bad.commit,
      uncertain,
      sameCommit,
    },
    links: { previousRun: previousRun.link, firstRun: firstRun.link, commits: link },
  };
}
