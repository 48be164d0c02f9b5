import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { apiServerProfile } from './apiServerProfile';
import { DEMO_JOBS } from './demoJobs';
import { demoRuns, type DemoRun } from './demoRuns';
import { hasNoCluster, hasPassed, nodeImageOf, PULL_AGE } from './plot';
import { resourceUsage } from './resourceUsage';
import { apiResponsiveness, podStartupLatency, schedulingThroughput } from './timings';

const ARTIFACTS = {
  ResourceUsageSummary_load: resourceUsage,
  APIResponsivenessPrometheus_simple_load: apiResponsiveness,
  PodStartupLatency_PodStartupLatency_load: podStartupLatency,
  SchedulingThroughput_load: schedulingThroughput,
};

const README = `# Synthetic results

Perf Trends generated these runs for its demo. No cluster was measured, and the commits are made up.
`;

/** Writes a synthetic Prow tree whose jobs are the folders of `dir`, in place of any earlier demo there. */
export async function writeDemo(dir: string, { now = Date.now() }: { now?: number | Date } = {}): Promise<void> {
  for (const job of DEMO_JOBS) {
    await rm(join(dir, job.name), { recursive: true, force: true });
    await Promise.all(demoRuns(job, Number(now)).map((run) => writeRun(join(dir, job.name, run.id), run)));
  }
  await writeFile(join(dir, 'README.md'), README);
}

/** Writes one more run of the AWS job, as a pull request would leave it. */
export async function writeDemoPull(dir: string, { now = Date.now() }: { now?: number } = {}): Promise<void> {
  const end = Math.floor(now / 1000) * 1000;
  const [newest] = demoRuns(DEMO_JOBS[1], now).slice(-1);
  // Their names hold a time, so earlier ones would stay as a second run.
  await rm(join(dir, 'artifacts'), { recursive: true, force: true });
  await writeRun(dir, { ...newest, age: PULL_AGE, start: end - (newest.end - newest.start), end });
}

async function writeRun(dir: string, run: DemoRun): Promise<void> {
  const write = (path: string, content: object) => writeFile(join(dir, path), JSON.stringify(content));
  await mkdir(join(dir, 'artifacts'), { recursive: true });
  await write('started.json', {
    timestamp: run.start / 1000,
    repos: { 'kubernetes/kubernetes': 'master' },
    'repo-commit': run.commit,
  });
  if (!hasNoCluster(run)) {
    const time = new Date(run.end).toISOString().replace('.000', '');
    for (const [metric, measure] of Object.entries(ARTIFACTS)) {
      await write(`artifacts/${metric}_${time}.json`, measure(run));
    }
    await writeFile(join(dir, `artifacts/kube-apiserver_CPUProfile_load_${time}.pprof`), apiServerProfile(run));
  }
  await write('finished.json', {
    timestamp: run.end / 1000,
    passed: hasPassed(run),
    result: hasPassed(run) ? 'SUCCESS' : 'FAILURE',
    metadata: { 'job-version': run.version, cloud: run.job.cloud, 'node-image': nodeImageOf(run), synthetic: 'true' },
  });
}
