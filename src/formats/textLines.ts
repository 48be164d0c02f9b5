const COLOUR = /\x1b\[[\d;]*m/g;

/** A tool's output without its colours. One line at a time, since a list of a large log's takes many times its size. */
export function* linesOf(text: string): Generator<string> {
  for (const [, line] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    yield line.replace(COLOUR, '').trimEnd();
  }
}
