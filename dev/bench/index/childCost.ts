import { spawnSync } from 'node:child_process';

export interface Cost {
  cpuSeconds: number;
  peakMegabytes: number;
}

/** Node's arguments that run this code first, on the main thread alone. */
export function preloading(code: string): string[] {
  const source = `import { isMainThread } from 'node:worker_threads'; import fs from 'node:fs'; if (isMainThread) ${code}`;
  return ['--import', `data:text/javascript,${encodeURIComponent(source)}`];
}

export function costOf({ userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage): Cost {
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: (maxRSS * 1024) / 1e6 };
}

const REPORT_ON_EXIT = preloading(`process.on('exit', () => fs.writeSync(3, JSON.stringify(process.resourceUsage())))`);

/** What a Node process costs, from its start and over all its threads. */
export function childCost(args: string[]): Cost & { stdout: string; wallSeconds: number } {
  const start = performance.now();
  // Through a shell, since on Linux a child's peak memory starts at that of its parent.
  const command = ['-c', '"$@"; exit $?', 'sh', process.execPath, ...REPORT_ON_EXIT, ...args];
  const { status, stdout, stderr, output } = spawnSync('sh', command, {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status !== 0) {
    throw new Error(stderr);
  }
  return { ...costOf(JSON.parse(output[3] ?? '')), stdout, wallSeconds: (performance.now() - start) / 1000 };
}
