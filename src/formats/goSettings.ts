import { bisectRight } from 'd3-array';

/** The `key: value` lines of benchmark output, each of which holds until its key is set again. */
export class GoSettings {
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

  /** Whether the key has more than one value at these ascending lines. */
  varies(key: string, lines: number[]): boolean {
    const first = this.valueAt(key, lines[0]);
    return (this.history.get(key)?.lines ?? []).some((changedAt) => {
      const next = lines.at(bisectRight(lines, changedAt));
      return next !== undefined && this.valueAt(key, next) !== first;
    });
  }
}
