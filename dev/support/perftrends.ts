import { execFile, fork, type ChildProcess } from 'node:child_process';
import { resolve } from 'node:path';
// A browser's, which the editors' tests have, cannot be unreferenced.
import { clearTimeout, setTimeout } from 'node:timers';

/** The built command; `npm test` builds it first. */
export const PERFTRENDS = resolve('lib/perftrends.mjs');

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

interface Options {
  input?: string | Uint8Array;
  cwd?: string;
}

/** A host that has had no command for this long is let go. */
const IDLE_MS = 5_000;
const idleHosts: Array<{ host: ChildProcess; timer: NodeJS.Timeout }> = [];

/**
 * Most of a short command's time goes into starting Node and compiling, so commands share a process that stays. It is
 * not the test's own, since Jest loads the source anew for each file and runs it several times as slowly.
 */
export function perftrends(args: string[], { input, cwd = process.cwd() }: Options = {}): Promise<Outcome> {
  if (input !== undefined) {
    return perftrendsProcess(args, { input, cwd });
  }
  const idle = idleHosts.pop();
  clearTimeout(idle?.timer);
  const host = idle?.host ?? fork(resolve('dev/support/commandHost.mjs'), { execArgv: [] });
  return new Promise((done, fail) => {
    const crashed = (status: number | null) => fail(new Error(`perftrends ${args.join(' ')} crashed with ${status}`));
    host.ref();
    host.once('exit', crashed).once('message', (outcome: Outcome) => {
      host.off('exit', crashed).unref();
      host.channel?.unref();
      // The oldest timer is the first to fire.
      idleHosts.push({ host, timer: setTimeout(() => idleHosts.shift()?.host.kill(), IDLE_MS).unref() });
      done({ ...outcome });
    });
    host.send({ args, cwd });
  });
}

/** For tests of the process itself: its pipes, its threads and its exit. */
export function perftrendsProcess(args: string[], { input = '', cwd }: Options = {}): Promise<Outcome> {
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
