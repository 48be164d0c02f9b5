import { max } from 'd3-array';
import type { Sheet } from '../answers/kind';
import { printable } from '../model/printable';

const COLUMNS = 80;

/** A word that is longer than a line, such as an address, stays whole so that it can be copied, and is indented less. */
function wrapped(text: string, width: number): string[] {
  return (
    printable(text)
      .match(new RegExp(`.{1,${width}}(?= |$)|\\S+`, 'g'))
      ?.map((line, at) => (at > 0 ? line.trimStart() : line)) ?? ['']
  );
}

/** Text that fits a narrow terminal: each paragraph beside its label, and the notes below. */
export function inParagraphs(paragraphs: NonNullable<Sheet['paragraphs']>, notes: string[]): string {
  const indent = 2 + (max(paragraphs, ({ label }) => label.length) ?? 0);
  const blocks = paragraphs.map(({ label, lines }) =>
    lines
      .flatMap((line) => wrapped(line, COLUMNS - indent))
      .map((line, at) => (at === 0 ? label.padEnd(indent) : ''.padEnd(Math.min(indent, COLUMNS - line.length))) + line)
  );
  return [...blocks, notes.flatMap((note) => wrapped(note, COLUMNS))]
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}
