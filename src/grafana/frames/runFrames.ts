import { FieldType, type DataFrame } from '@grafana/data';
import type { RunRow } from '../../answers/runs';
import { annotationFrame, type Annotation } from './annotationFrame';
import { coloured, countColumn, JOB_COLUMN, runColumn, shortCommit, timeColumn } from './columns';
import { tableFrame } from './tableFrame';

const OUTCOME_COLOURS = {
  passed: 'green',
  'failed with results': 'red',
  'failed, no results': 'orange',
  running: 'blue',
};

export function runsTable(oldestFirst: RunRow[]): DataFrame {
  const rows = oldestFirst.toReversed();
  return tableFrame<RunRow>('Runs', rows, [
    timeColumn('Started', ({ run }) => run.start),
    JOB_COLUMN,
    runColumn('Run', 'runLink', ({ run }) => run),
    { name: 'Outcome', value: ({ outcome }) => outcome, config: coloured(OUTCOME_COLOURS), width: 165 },
    {
      name: 'Duration',
      type: FieldType.number,
      value: ({ run }) => run.end && run.end - run.start,
      config: { unit: 'ms' },
      width: 100,
      optional: true,
    },
    countColumn('Metrics', ({ run }) => run.metrics.length),
    { name: 'Commit', value: ({ run }) => shortCommit(run), width: 115, optional: true },
    { name: 'Version', value: ({ run }) => run.version, optional: true },
  ]);
}

/** Marks failed runs, and runs that tested a new version. */
export function runAnnotations(rows: RunRow[]): DataFrame {
  return annotationFrame(
    rows.flatMap(({ job, run, outcome, versionChange }) => {
      const mark = (title: string, line: string, tag: string): Annotation => ({
        time: run.start,
        title,
        lines: [line],
        tags: [tag, job],
        links: [['Open the run', run.link]],
      });
      const { from, to } = versionChange ?? {};
      return [
        ...(run.result === 'failure' ? [mark('Failed run', `Run ${run.id} ${outcome}.`, 'failed')] : []),
        ...(versionChange ? [mark('Version change', `Run ${run.id} went from ${from} to ${to}.`, 'version')] : []),
      ];
    })
  );
}
