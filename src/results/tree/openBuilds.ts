import pLimit from 'p-limit';
import { compareRunIds, timeOfBuild } from '../../model/run';
import { HOUR_MS } from '../../model/units';
import { runsWithin, type RunWindow } from '../results';
import type { RunRecord } from './runRecord';

/** How far a build's start may be from the moment that its id was issued. */
const START_SLACK_MS = 6 * HOUR_MS;
/** Without `started.json` a run's time is that of its first report, which can come this much later. */
const REPORT_SLACK_MS = 48 * HOUR_MS;
/** Counters promise less about order than snowflakes, so at least this many are opened and sorted by time. */
const COUNTER_BATCH = 200;
/** Keeps a transport's queue full. More would only wait in it, ahead of other panels. */
const OPEN_AT_ONCE = 16;

/** Opens as few of a job's builds as the window allows, newest first. `open` gives nothing for one that it cannot read. */
export async function openBuilds(
  ids: string[],
  window: RunWindow,
  open: (id: string) => Promise<RunRecord | undefined>
): Promise<RunRecord[]> {
  const newestFirst = ids.filter((id) => !window.known?.has(id)).sort((a, b) => compareRunIds(b, a));
  const pending = await narrowByIdTime(newestFirst, window, open);
  const limit = pLimit(OPEN_AT_ONCE);
  const records: RunRecord[] = [];
  let missing = window.limit;
  while (pending.length > 0 && missing > 0) {
    const wanted = timeOfBuild(pending[0]) === undefined ? COUNTER_BATCH : Math.min(missing, COUNTER_BATCH);
    const batch = (await limit.map(pending.splice(0, wanted), open)).filter((record) => record !== undefined);
    records.push(...batch);
    const runs = batch.map(({ run }) => run);
    missing -= runsWithin(runs, window).length;
    if (runs.length > 0 && runs.every(({ start }) => start > 0 && start < window.from)) {
      break;
    }
  }
  return records;
}

async function narrowByIdTime(
  newestFirst: string[],
  { from, to }: RunWindow,
  open: (id: string) => Promise<RunRecord | undefined>
): Promise<string[]> {
  const issuedWithin = (slackMs: number) =>
    newestFirst.filter((id) => {
      const issued = timeOfBuild(id);
      return issued === undefined || (issued >= from - slackMs && issued <= to + START_SLACK_MS);
    });
  const inRange = issuedWithin(START_SLACK_MS);
  if (inRange.length === newestFirst.length) {
    return inRange;
  }
  // Other systems' long numbers look like snowflakes too: one build shows whether these tell the time.
  const witness = inRange.at(0) ?? newestFirst[0];
  const run = (await open(witness))?.run;
  const slackMs = run?.result === 'unknown' ? REPORT_SLACK_MS : START_SLACK_MS;
  const misleading = run !== undefined && Math.abs(run.start - (timeOfBuild(witness) ?? run.start)) > slackMs;
  return misleading ? newestFirst : issuedWithin(slackMs);
}
