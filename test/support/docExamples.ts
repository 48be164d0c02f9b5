import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** The fenced blocks of one language, in these pages or all. */
export function examplesOf(language: string, pages = PAGES): string[] {
  const fence = new RegExp(`^( *)\`\`\`${language}\\n(.*?)^ *\`\`\``, 'gms');
  return pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(fence)].map(([, indent, code]) =>
      code.replace(new RegExp(`^${indent}`, 'gm'), '')
    )
  );
}

/** The commands of one program in the shell examples. */
export function commandsOf(program: string, pages = PAGES): string[] {
  return examplesOf('sh', pages)
    .flatMap((block) => block.replaceAll('\\\n', ' ').split('\n'))
    .filter((line) => line.startsWith(`${program} `));
}

/** The YAML examples whose first line holds this comment. */
export function headed(comment: string): string[] {
  return examplesOf('yaml').filter((yaml) => yaml.split('\n')[0].includes(comment));
}

/** It starts servers, and has a test of its own. */
export const TUTORIAL = 'docs/tutorial.md';

export interface Transcript {
  script: string;
  /** What the page says that it prints. */
  output?: string;
}

/** Each shell block, with the `text` block that follows it. */
export function blocksOf(markdown: string): Transcript[] {
  const blocks = markdown.matchAll(/^( *)```sh\n(.*?)^ *```\n(?:\n *```text\n(.*?)^ *```)?/gms);
  return [...blocks].map(([, indent, code, output]) => ({
    script: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
    output,
  }));
}

/** A block that shows its output, as a whole; of any other, each `perftrends` command that ends. */
export function transcriptsOf(markdown: string): Transcript[] {
  return blocksOf(markdown).flatMap((block) => {
    const lines = block.script.replaceAll('\\\n', ' ').split('\n');
    return block.output === undefined
      ? lines.filter((line) => /^perftrends (?!serve)/.test(line)).map((script) => ({ script }))
      : block;
  });
}

/** Spacing does not count. A line of `...` stands for any lines, and `...` within a line for any text on it. */
export function isShownBy(shown: string, printed: string): boolean {
  const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim().replace(/\s+/g, ' ') || []);
  const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const patterns = linesOf(shown).map((line) =>
    line === '...' ? '(?:.*\n)*?' : `${line.split('...').map(literal).join('.*')}\n`
  );
  return new RegExp(`^${patterns.join('')}$`).test(
    linesOf(printed)
      .map((line) => `${line}\n`)
      .join('')
  );
}
