import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export interface LabelledSeries {
  source: string;
  values: number[];
}

export interface Reference {
  read: <Line>(file: string) => Line[];
  noise: (mode: 'quiet' | 'step' | 'short') => LabelledSeries[];
  score: (
    series: LabelledSeries[],
    changesOf: (series: LabelledSeries) => number[]
  ) => Record<'tcpd' | 'strict', { f: number }>;
}

export async function openReference(directory: string): Promise<Reference> {
  const pathOf = (file: string) => resolve(directory, file);
  const parse = (text: string) =>
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const { score } = await import(pathToFileURL(pathOf('score.mjs')).href);
  return {
    score,
    read: (file) => parse(readFileSync(pathOf(file), 'utf8')),
    noise: (mode) =>
      parse(execFileSync(process.execPath, [pathOf('noise.mjs'), mode], { encoding: 'utf8', maxBuffer: Infinity })),
  };
}

/** The least CPU time of three passes over `inputs`: other work on the machine only ever adds to it. */
export function cpuSeconds<Input>(inputs: Input[], work: (input: Input) => unknown): number {
  const pass = () => {
    const start = process.cpuUsage();
    inputs.forEach((input) => work(input));
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  };
  return Math.min(pass(), pass(), pass());
}
