/** The text that `go test -bench` prints: https://go.dev/design/14313-benchmark-format. */
import { groups } from 'd3-array';
import { labelValue, normalLabels, type Labels } from '../../model/labels';
import { parseDuration } from '../../model/units';
import { isTableName, timeInName } from '../artifactName';
import { field } from '../fields';
import type { Format, RunClues } from '../format';
import { scanBenchmarks, type BenchmarkResult, type GoSettings } from './lines';
import { procsSplitter, type NameAndProcs } from './procs';
import { checkCells, tablesOf, type Item } from '../items';
import { parseJsonText } from '../jsonText';
import { directionOf } from '../quantity';
import { linesOf } from '../textLines';

export const goBenchmark: Format = ({ name, json, text }, report) => {
  if (json !== undefined || isTableName(name) || !text.includes('Benchmark')) {
    return undefined;
  }
  const { results: printed, directions, settings } = scanBenchmarks(outputOfTestEvents(text) || text, report);
  if (printed.length === 0) {
    return undefined;
  }
  const results = groups(printed, ({ line }) => settings.valueAt('pkg', line))
    .flatMap(([, own]) => {
      const splitProcs = procsSplitter(own.map(({ name }) => name));
      return own.map((result) => ({ ...result, ...splitProcs(result.name) }));
    })
    .sort((a, b) => a.line - b.line);
  const lines = results.map(({ line }) => line);
  const varying = new Set(settings.keys().filter((key) => settings.varies(key, lines)));
  const labelKeys = [...new Set(['pkg', ...varying])].filter((key) => !isOwnTiming(key, results, settings));
  checkCells(results.length * labelKeys.length);
  const runAtManyProcs = namesWithManyProcs(results);
  const items = results.map((result): Item => ({
    labels: normalLabels([
      ...labelKeys.map((key) => [key, settings.valueAt(key, result.line)] as const),
      ['Name', result.name],
      ['procs', runAtManyProcs.has(result.name) ? result.procs : ''],
    ]),
    measures: result.values.map(({ value, unit }) => ({
      stat: unit,
      unit,
      // scheduler_perf puts a stat after its unit, as in `SchedulingThroughput/Average`.
      better: directionOf({ stated: directions.get(unit), unit: unit.replace(/\/(Average|Perc\d+)$/, ''), name: '' }),
      value,
    })),
  }));
  const shared = settings.keys().filter((key) => !varying.has(key));
  const run = runOf(normalLabels(shared.map((key) => [key, settings.valueAt(key, lines[0])])));
  return { metric: 'GoBenchmark', tables: tablesOf(items), run };
};

/**
 * A benchmark that prints `setup: 41ms` once looks as if it made a setting. A duration is one only if it is round, and
 * some benchmark ran under two of them.
 */
function isOwnTiming(key: string, results: BenchmarkResult[], settings: GoSettings): boolean {
  const valuesAt = (own: BenchmarkResult[]) => new Set(own.map(({ line }) => settings.valueAt(key, line)));
  const values = [...valuesAt(results)].filter(Boolean);
  return (
    values.every((value) => parseDuration(value) !== undefined) &&
    (values.some((value) => /\.\d\d/.test(value)) ||
      groups(results, ({ name }) => name).every(([, own]) => valuesAt(own).size === 1))
  );
}

/** With `-cpu 1,4` one benchmark runs at several processor counts, which are not samples of each other. */
function namesWithManyProcs(results: NameAndProcs[]): Set<string> {
  const lastProcs = new Map(results.map(({ name, procs }) => [name, procs]));
  return new Set(results.filter(({ name, procs }) => procs !== lastProcs.get(name)).map(({ name }) => name));
}

function runOf(metadata: Labels): RunClues {
  return {
    start: timeInName(labelValue(metadata, 'date') || labelValue(metadata, 'runstamp'))?.time,
    commit: labelValue(metadata, 'commit') || undefined,
    version: labelValue(metadata, 'version') || undefined,
    metadata,
  };
}

/** The text that `go test -json` wraps, a package at a time; empty when the lines are not its events. */
function outputOfTestEvents(text: string): string {
  const byPackage = new Map<unknown, string>();
  for (const line of text.includes('"Action"') ? linesOf(text) : []) {
    for (const event of line.includes('"Action"') ? eventOf(line) : []) {
      const name = field(event, 'Package');
      byPackage.set(name, `${byPackage.get(name) ?? ''}${field(event, 'Output') ?? ''}`);
    }
  }
  return [...byPackage.values()].join('\n');
}

/** The compiler's messages are mixed in as plain text. */
function eventOf(line: string): unknown[] {
  try {
    return [parseJsonText(line)];
  } catch {
    return [];
  }
}
