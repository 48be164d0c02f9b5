import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from '../support/eventually';
import { PERFTRENDS } from '../../dev/support/perftrends';

const children: ChildProcess[] = [];
afterAll(() => children.forEach((child) => child.kill('SIGKILL')));

/** The built command, on a port of its own choice. */
export async function startServe(source: string, index: string, ...args: string[]) {
  const child = spawn(process.execPath, [PERFTRENDS, 'serve', source, '--index', index, '--listen', '0', ...args]);
  children.push(child);
  const exit = once(child, 'close');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const [line] = await Promise.race([once(child.stdout, 'data'), exit.then(() => Promise.reject(new Error(log)))]);
  const url = String(line).replace('Serving on', '').trim();
  const get = (path: string, init?: RequestInit) => fetch(url + path, { redirect: 'manual', ...init });
  const metrics = async () => (await get('/metrics')).text();
  return {
    url,
    get,
    metrics,
    log: () => log,
    ready: () => eventually(async () => expect((await get('/readyz')).status).toBe(200)),
    /** The value of a gauge's first series. */
    gauge: async (name: string) => Number(new RegExp(`^${name}(?:\\{.*\\})? (.+)$`, 'm').exec(await metrics())?.[1]),
    /** Gives the exit status. */
    async stop(): Promise<number | null> {
      child.kill('SIGTERM');
      return (await exit)[0];
    },
  };
}
