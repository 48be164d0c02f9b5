import { bisectRight } from 'd3-array';
import type { Direction } from '../model/table';
import { excerpt, numberOf } from './fields';
import type { Report } from './format';

export interface BenchmarkResult {
  line: number;
  /** Without the processor count. */
  name: string;
  procs: string;
  values: Array<{ value: number; unit: string }>;
}

/** The `key: value` lines, each of which holds until its key is set again. */
class Settings {
  private readonly history = new Map<string, { lines: number[]; values: string[] }>();

  set(key: string, value: string, line: number): void {
    const changes = this.history.get(key) ?? { lines: [], values: [] };
    changes.lines.push(line);
    changes.values.push(value);
    this.history.set(key, changes);
  }

  keys(): string[] {
    return [...this.history.keys()];
  }

  valueAt(key: string, line: number): string {
    const changes = this.history.get(key);
    return changes?.values[bisectRight(changes.lines, line) - 1] ?? '';
  }

  /** The keys whose value is not the same at all of these ascending lines. */
  varyingOver(lines: number[]): string[] {
    const varies = (key: string, changedAt: number) => {
      const next = lines[bisectRight(lines, changedAt)];
      return next !== undefined && this.valueAt(key, next) !== this.valueAt(key, lines[0]);
    };
    return [...this.history]
      .filter(([key, changes]) => changes.lines.some((at) => varies(key, at)))
      .map(([key]) => key);
  }
}

/** Messages of the Go tools and of loggers have the form of a setting too. */
const SETTING = /^(?!(?:go|panic|signal|warning|error|info|debug|coverage|testing):)([a-z][^\sA-Z:]*):(?:\s|$)/;
// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

/** Sorts the lines of benchmark output into results, settings and declared directions; the rest is noise. */
export function scanBenchmarks(text: string, report: Report) {
  const results: BenchmarkResult[] = [];
  const directions = new Map<string, Direction>();
  const settings = new Settings();
  // A benchmark that logs is cut in two: its name comes before the log, and its numbers on a line after it.
  let awaited: string | undefined;
  text.split(/\r\n?|\n/).forEach((raw, line) => {
    const content = raw.replace(COLOUR, '').trimEnd();
    const words = content.trimStart().split(/\s+/);
    const [, key] = SETTING.exec(content) ?? [];
    const isNamed = /^Benchmark(?!s?:?$|ing)/.test(words[0]);
    const name = isNamed ? words[0] : awaited;
    const numbers = isNamed ? words.slice(1) : words;
    const values = valuesOf(numbers);
    if (name && values) {
      const [suffix = '', procs = '1'] = /-(\d+)$/.exec(name) ?? [];
      results.push({ line, name: name.slice(0, name.length - suffix.length), procs, values });
      awaited = undefined;
    } else if (isNamed) {
      awaited = name;
      if (/^\d[\d,]*$/.test(numbers[0] ?? '')) {
        report(
          `Line ${line + 1} is not a count followed by pairs of a number and a unit: ${excerpt(words.join(' '))}.`
        );
      }
    } else if (key) {
      settings.set(key, content.slice(key.length + 1).trim(), line);
    } else if (words[0] === 'Unit') {
      const declared = (['higher', 'lower'] as const).find((direction) => words.includes(`better=${direction}`));
      if (declared) {
        directions.set(words[1], declared);
      }
    } else if (/^(PASS|FAIL|ok|---)$/.test(words[0])) {
      awaited = undefined;
    }
  });
  return { results, directions, settings, varying: settings.varyingOver(results.map(({ line }) => line)) };
}

/** Reads an iteration count followed by pairs of a value and a unit. */
function valuesOf([iterations, ...pairs]: string[]): BenchmarkResult['values'] | undefined {
  if (!/^\d+$/.test(iterations ?? '') || pairs.length === 0 || pairs.length % 2 !== 0) {
    return undefined;
  }
  const values = [];
  for (let index = 0; index < pairs.length; index += 2) {
    const [value, unit] = [numberOf(pairs[index]), pairs[index + 1]];
    if ((Number.isNaN(value) && !/^(NaN|[+-]?Inf)$/.test(pairs[index])) || !Number.isNaN(numberOf(unit))) {
      return undefined;
    }
    values.push({ value, unit });
  }
  return values;
}
