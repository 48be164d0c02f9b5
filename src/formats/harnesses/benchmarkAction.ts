/** github-action-benchmark's history: a `data.js`, which is one assignment of JSON and is never run, or that JSON. */
import { entriesOf, excerpt, field, keyIn, listOf, textOf } from '../fields';
import type { Content, Format, ReportProblem } from '../format';
import { parseJsonText } from '../jsonText';
import { PLAIN_METRIC, plainRows } from '../plain/plainResults';
import { tablesOfRows } from '../plain/rows';
import { timeOf } from '../times';

const ASSIGNMENT = /^\s*window\.BENCHMARK_DATA\s*=/;

/** Only these tools state a direction. The others mix units, such as Go's `ns/op` and `MB/s`. */
const DIRECTIONS = new Map([
  ['customBiggerIsBetter', 'higher'],
  ['customSmallerIsBetter', 'lower'],
]);

export const benchmarkAction: Format = ({ json, text }, report) => {
  const isScript = ASSIGNMENT.test(text);
  const data = isScript ? parseJsonText(text.replace(ASSIGNMENT, '').trimEnd().replace(/;$/, '')) : json;
  const suites = entriesOf(field(data, 'entries'));
  if (!isScript && !suites.some(([, entries]) => keyIn(listOf(entries)[0], 'benches'))) {
    return undefined;
  }
  const repo = /^https:\/\/github\.com\/([\w.-]+\/[\w.-]+)\/?$/.exec(textOf(field(data, 'repoUrl')))?.[1];
  return suites.flatMap(([suite, entries]) =>
    listOf(entries).flatMap((entry) => contentOf(suite, entry, repo, report))
  );
};

function contentOf(suite: string, entry: unknown, repo: string | undefined, report: ReportProblem): Content[] {
  const commit = textOf(field(field(entry, 'commit'), 'id')) || undefined;
  const start = timeOf(field(entry, 'date')) ?? timeOf(field(field(entry, 'commit'), 'timestamp'));
  if (start === undefined) {
    report(`An entry of ${excerpt(suite)} has no "date": ${excerpt(entry)}.`);
    return [];
  }
  const better = DIRECTIONS.get(textOf(field(entry, 'tool')));
  const benches = listOf(field(entry, 'benches')).map((bench) => ({
    name: field(bench, 'name'),
    value: field(bench, 'value'),
    // For Go it keeps the rest of the line in the unit, as in `ns/op\t  16 B/op`.
    unit: textOf(field(bench, 'unit')).split(/\t| {2}/)[0],
    better,
  }));
  return [
    {
      metric: textOf(suite) || PLAIN_METRIC,
      tables: tablesOfRows(plainRows(benches, report)),
      run: { start, commit, repo },
    },
  ];
}
