import { spawnSync } from 'node:child_process';

export interface Cost {
  cpuSeconds: number;
  peakMegabytes: number;
  stdout: string;
}

const REPORT_ON_EXIT = `
  import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** What a Node process costs, from its start and over all its threads. */
export function childCost(args: string[]): Cost {
  const preload = `data:text/javascript,${encodeURIComponent(REPORT_ON_EXIT)}`;
  const { status, stdout, stderr, output } = spawnSync(process.execPath, ['--import', preload, ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status !== 0) {
    throw new Error(stderr);
  }
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3] ?? '');
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: (maxRSS * 1024) / 1e6, stdout };
}
