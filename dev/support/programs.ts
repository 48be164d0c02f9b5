/** Real programs, such as nginx or Prometheus, run on loopback for the length of a test. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback } from './testServer';

export interface ProgramOptions {
  command: string;
  /** The arguments that make it listen on `127.0.0.1:port`. This is also the place to write its config file. */
  args: (port: number) => string[];
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** It is ready once this path answers with success. By default, any answer at all will do. */
  readyPath?: string;
}

export interface Program {
  url: string;
  port: number;
  /** Standard output and error so far. */
  output(): string;
  stop(): Promise<void>;
}

const START_TIMEOUT_MS = 60_000;

/** A port that nothing listens on just now. */
export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  return port;
}

/** Rejects, with the program's output, if it is not installed, exits or never answers. */
export async function startProgram({ command, args, env, readyPath }: ProgramOptions): Promise<Program> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(command, args(port), { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  let running = true;
  child.stdout.on('data', (text) => (output += text));
  child.stderr.on('data', (text) => (output += text));
  child.on('error', (error) => (output += error.message));
  const ended = new Promise((resolve) => child.on('close', resolve)).then(() => (running = false));
  const stop = async () => {
    child.kill();
    await ended;
  };

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await answers(url, readyPath))) {
    if (!running || Date.now() > deadline) {
      await stop();
      throw new Error(`${command} did not start:\n${output}`);
    }
    await sleep(50);
  }
  return { url, port, output: () => output, stop };
}

async function answers(url: string, readyPath?: string): Promise<boolean> {
  try {
    const response = await fetch(url + (readyPath ?? '/'), { signal: AbortSignal.timeout(2000) });
    await response.body?.cancel();
    return readyPath === undefined || response.ok;
  } catch {
    return false;
  }
}
