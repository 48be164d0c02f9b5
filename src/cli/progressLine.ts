import { printable } from '../model/printable';
import type { Progress } from '../series/engine';

const REDRAW_MS = 100;
const LOG_EVERY_MS = 10_000;

export interface ProgressLine {
  show(label: string, progress: Progress): void;
  clear(): void;
}

/** On standard error: one line that redraws itself on a terminal, and a line now and then in a log. */
export function progressLine(): ProgressLine {
  const { stderr } = process;
  let shownAt = performance.now();
  const clear = () => void (stderr.isTTY && stderr.write('\r\x1b[K'));
  return {
    clear,
    show(label, { done, total }) {
      if (performance.now() - shownAt > (stderr.isTTY ? REDRAW_MS : LOG_EVERY_MS)) {
        shownAt = performance.now();
        clear();
        stderr.write(`${done} of ${total} ${printable(label)}`.slice(0, stderr.columns) + (stderr.isTTY ? '' : '\n'));
      }
    },
  };
}
