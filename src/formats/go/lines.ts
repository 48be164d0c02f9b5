import { bisectRight } from 'd3-array';
import type { Direction } from '../../model/table';
import { excerpt, numberOf } from '../fields';
import type { ReportProblem } from '../format';
import { checkRowCount } from '../items';
import { linesOf } from '../textLines';

export interface BenchmarkResult {
  line: number;
  /** As printed, with any processor count. */
  name: string;
  values: Array<{ value: number; unit: string }>;
}

export interface BenchmarkLines {
  results: BenchmarkResult[];
  settings: GoSettings;
  /** By unit, where a `Unit` line declares one. */
  directions: Map<string, Direction>;
}

const NAME = /^Benchmark(?!s:?$|:|ing)/;
/** Messages of the Go tools and of loggers have the form of a setting too. */
const SETTING = /^(?!(?:go|panic|signal|warning|error|info|debug|coverage|testing):)([a-z][^\sA-Z:]*):(?:\s|$)/;
const GO_OWN_SETTINGS = ['goos', 'goarch', 'pkg', 'cpu'];

/** Far more than a result has. A log can be one line of many megabytes. */
const MOST_WORDS = 10_000;
/** A result with more numbers than this counts as several rows against the limit. */
const NUMBERS_A_ROW = 5;

/** Sorts the lines of benchmark output. What is neither a result, a setting nor a unit's direction is noise. */
export function scanBenchmarks(text: string, report: ReportProblem): BenchmarkLines {
  const scanned: BenchmarkLines = { results: [], settings: new GoSettings(), directions: new Map() };
  // A benchmark that logs is cut in two: its name comes before the log, and its numbers on a line after it.
  let running: string | undefined;
  // Go tries a benchmark once before it prints the name, so the first copy of its log looks like settings.
  const logged = new Set<string | undefined>();
  let [line, numbers] = [-1, 0];
  for (const content of linesOf(text)) {
    line++;
    const words = content.trimStart().split(/\s+/, MOST_WORDS);
    const isNamed = NAME.test(words[0]);
    const name = isNamed ? words[0] : running;
    const values = name && valuesOf(isNamed ? words.slice(1) : words);
    const [, key] = SETTING.exec(content) ?? [];
    if (values) {
      checkRowCount(Math.max(scanned.results.push({ line, name, values }), (numbers += values.length) / NUMBERS_A_ROW));
      running = undefined;
    } else if (isNamed && /^\d[\d,.]*$/.test(words[1] ?? '')) {
      report(`Line ${line + 1} is not a count followed by pairs of a number and a unit: ${excerpt(words.join(' '))}.`);
    } else if (isNamed) {
      running = name;
      logged.add(SETTING.exec(words.slice(1).join(' '))?.[1]);
    } else if (key && (!running || GO_OWN_SETTINGS.includes(key))) {
      scanned.settings.set(key, content.slice(key.length + 1).trim(), line);
    } else if (key) {
      logged.add(key);
    } else if (words[0] === 'Unit') {
      declareDirection(words, scanned.directions);
    } else if (['PASS', 'FAIL', 'ok', '---'].includes(words[0])) {
      running = undefined;
    }
    const [, failed] = /--- FAIL: (Benchmark\S*)/.exec(content) ?? [];
    if (failed) {
      report(`${excerpt(failed)} failed.`);
    }
  }
  scanned.settings.forget((key) => logged.has(key) && !GO_OWN_SETTINGS.includes(key));
  return scanned;
}

/** Reads an iteration count followed by pairs of a value and a unit. */
function valuesOf([iterations = '', ...pairs]: string[]): BenchmarkResult['values'] | undefined {
  if (!/^\d+$/.test(iterations) || pairs.length === 0 || pairs.length % 2 !== 0) {
    return undefined;
  }
  const values = [];
  for (let index = 0; index < pairs.length; index += 2) {
    const [value, unit] = [numberOf(pairs[index]), pairs[index + 1]];
    const isValue = !Number.isNaN(value) || /^(NaN|[+-]?Inf)$/.test(pairs[index]);
    if (!isValue || !Number.isNaN(numberOf(unit))) {
      return undefined;
    }
    values.push({ value, unit });
  }
  return values;
}

function declareDirection([, unit, ...properties]: string[], directions: Map<string, Direction>): void {
  const declared = (['higher', 'lower'] as const).find((direction) => properties.includes(`better=${direction}`));
  if (declared) {
    directions.set(unit, declared);
  }
}

/** The `key: value` lines of benchmark output, each of which holds until its key is set again. */
export class GoSettings {
  private readonly history = new Map<string, { lines: number[]; values: string[] }>();

  set(key: string, value: string, line: number): void {
    const changes = this.history.get(key) ?? { lines: [], values: [] };
    changes.lines.push(line);
    changes.values.push(value);
    this.history.set(key, changes);
  }

  forget(isNoSetting: (key: string) => boolean): void {
    this.keys()
      .filter(isNoSetting)
      .forEach((key) => this.history.delete(key));
  }

  keys(): string[] {
    return [...this.history.keys()];
  }

  valueAt(key: string, line: number): string {
    const changes = this.history.get(key);
    return changes?.values[bisectRight(changes.lines, line) - 1] ?? '';
  }

  /** Whether the key has more than one value at these ascending lines. */
  varies(key: string, lines: number[]): boolean {
    const first = this.valueAt(key, lines[0]);
    return (this.history.get(key)?.lines ?? []).some((changedAt) => {
      const next = lines.at(bisectRight(lines, changedAt));
      return next !== undefined && this.valueAt(key, next) !== first;
    });
  }
}
