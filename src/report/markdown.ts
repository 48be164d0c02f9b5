/** A report as a comment on GitHub. */
import { fitted, safeUrl, type Block, type Report, type Span, type Tone } from '../answers/report';
import { printable } from '../model/printable';

/** GitHub takes 65,536 characters. The rest is left for what a bot writes around it. */
const COMMENT_BYTES = 60_000;

const SIGNS: Record<Tone, string> = { bad: '🔴 ', unsure: '🟡 ', good: '🟢 ', quiet: '' };

/** Text stays text: it makes no markup, mentions nobody and links nowhere. */
export function escapeMarkdown(text: string): string {
  return (
    printable(text)
      // An underscore within a word is no emphasis, and metric names are full of them.
      .replace(/[\\`*[\]<>|~&$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g, '\\$&')
      .replace(/[@#](?=\w)/g, '$&\u200b')
  );
}

export function toMarkdown(whole: Report): string {
  return fitted(
    whole,
    COMMENT_BYTES,
    ({ title, tone, blocks }) => `## ${SIGNS[tone]}${inline([title])}\n\n${body(blocks)}\n`
  );
}

const body = (blocks: Block[]) => blocks.map(blockText).filter(Boolean).join('\n\n');

function blockText(block: Block): string {
  switch (block.type) {
    case 'text':
      return line(block.spans);
    case 'aside':
      return `<sub>${inline(block.spans)}</sub>`;
    case 'list':
      return [block.title && `**${block.title}**\n`, ...block.items.map((item) => `- ${line(item)}`)]
        .filter(Boolean)
        .join('\n');
    case 'table': {
      const { columns, rows } = block;
      const cells = [
        columns.map(({ title }) => title),
        columns.map(({ role }) => (role === 'number' ? '--:' : '---')),
        ...rows.map((row) => row.map((cell) => inline([cell]))),
      ];
      return cells.map((row) => `| ${row.join(' | ')} |`).join('\n');
    }
    case 'command':
      return `    ${printable(block.text)}`;
    case 'fold':
      return `<details><summary>${block.title}</summary>\n\n${body(block.blocks)}\n\n</details>`;
    case 'sections':
      return block.sections
        .map(
          ({ title, badge, blocks }) => `### ${SIGNS[badge.tone]}${inline([title])} (${badge.text})\n\n${body(blocks)}`
        )
        .join('\n\n');
    case 'charts':
    case 'flame':
      return '';
  }
}

/** What starts a line can start a heading or a list, or give Prow a command. */
const line = (spans: Span[]) => inline(spans).replace(/^\s*(?=[#+\-=/]|\d+[.)] )/, '\u200b');

function inline(spans: Span[]): string {
  const written = spans.map((span) => {
    const { text, url, tone } = typeof span === 'string' ? { text: span, url: undefined, tone: undefined } : span;
    // GitHub links what looks like an address or an issue.
    const shown = escapeMarkdown(text).replace(/:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi, '$&\u200b');
    const address = safeUrl(url)?.startsWith('http') && url?.replace(/[^\w:/?&=#%.,;+~-]/gu, percentEncoded);
    return address ? `[${shown}](${address})` : tone === 'bad' ? `**${shown}**` : shown;
  });
  return written.join('');
}

function percentEncoded(character: string): string {
  return Array.from(new TextEncoder().encode(character), (byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
}
