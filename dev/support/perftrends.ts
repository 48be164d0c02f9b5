import { execFile } from 'node:child_process';
import { resolve } from 'node:path';

/** The built command; `npm test` builds it first. */
export const PERFTRENDS = resolve('lib/perftrends.mjs');

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export function perftrends(
  args: string[],
  { input = '', cwd }: { input?: string | Uint8Array; cwd?: string } = {}
): Promise<Outcome> {
  return new Promise((done) => {
    const child = execFile(process.execPath, [PERFTRENDS, ...args], { cwd, maxBuffer: 2 ** 28 }, (_, stdout, stderr) =>
      done({ status: child.exitCode, stdout, stderr })
    );
    // A command that takes no input may be gone before it is written.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** The JSON answer of a command that must succeed. */
export async function perftrendsJson(...args: string[]) {
  const { status, stdout, stderr } = await perftrends([...args, '--format', 'json']);
  if (status !== 0) {
    throw new Error(`perftrends ${args.join(' ')} exited with ${status}: ${stderr}`);
  }
  return JSON.parse(stdout);
}
