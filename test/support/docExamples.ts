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
