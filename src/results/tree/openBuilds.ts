import pLimit from 'p-limit';
import { compareRunIds, timeOfBuild } from '../../model/run';
import { HOUR_MS } from '../../model/units';
import { runsWithin, type RunWindow } from '../results';
import { isNumber } from './layout';
import type { RunRecord } from './runRecord';

/** How far a build's start may be from the moment that its id was issued. */
const START_SLACK_MS = 6 * HOUR_MS;
/** Counters promise less about order than snowflakes, so at least this many are opened and sorted by time. */
const COUNTER_BATCH = 200;
/** The search for a restart of the numbering gives up after this many undated builds in a row. Each costs a listing. */
const UNDATED_BUILDS = 10;
/** Keeps a transport's queue full. More would only wait in it, ahead of other panels. */
const OPEN_AT_ONCE = 16;

/** Opens as few of a job's builds as the window allows, newest first. `openAfresh` gives nothing for one that it cannot read. */
export async function openBuilds(
  ids: string[],
  window: RunWindow,
  openAfresh: (id: string) => Promise<RunRecord | undefined>
): Promise<RunRecord[]> {
  const opened = new Map<string, Promise<RunRecord | undefined>>();
  const open = (id: string) => opened.get(id) ?? opened.set(id, openAfresh(id)).get(id)!;
  const unknown = ids.filter((id) => !window.known?.has(id));
  const newestFirst = unknown.filter(isNumber).sort((a, b) => compareRunIds(b, a));
  const pending = await acrossRestart(await narrowByIdTime(newestFirst, window, open), open);
  const limit = pLimit(OPEN_AT_ONCE);
  // Other names say nothing of their order.
  const named = unknown.filter((id) => !isNumber(id));
  const records = (await limit.map(named, open)).filter((record) => record !== undefined);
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

/**
 * Where numbers began again, the lowest are the newest. Halving finds where those end, and the same look
 * among them finds a later restart.
 */
async function acrossRestart(
  highestFirst: string[],
  open: (id: string) => Promise<RunRecord | undefined>
): Promise<string[]> {
  if (highestFirst.length < 2 || timeOfBuild(highestFirst[highestFirst.length - 1]) !== undefined) {
    return highestFirst;
  }
  /** Of the build at this place or, if that does not say, of a neighbour's. */
  async function startNear(place: number, step: 1 | -1): Promise<number> {
    for (let tries = 0; tries < UNDATED_BUILDS && highestFirst[place] !== undefined; tries++, place += step) {
      const run = (await open(highestFirst[place]))?.run;
      if (run?.start) {
        return run.start;
      }
    }
    return NaN;
  }
  const highestStart = await startNear(0, 1);
  let [old, renumbered] = [0, highestFirst.length - 1];
  if (!((await startNear(renumbered, -1)) > highestStart)) {
    return highestFirst;
  }
  while (renumbered - old > 1) {
    const middle = (old + renumbered) >> 1;
    [old, renumbered] = (await startNear(middle, 1)) > highestStart ? [old, middle] : [middle, renumbered];
  }
  return [...(await acrossRestart(highestFirst.slice(renumbered), open)), ...highestFirst.slice(0, renumbered)];
}

async function narrowByIdTime(
  newestFirst: string[],
  { from, to }: RunWindow,
  open: (id: string) => Promise<RunRecord | undefined>
): Promise<string[]> {
  const inRange = newestFirst.filter((id) => {
    const issued = timeOfBuild(id);
    return issued === undefined || (issued >= from - START_SLACK_MS && issued <= to + START_SLACK_MS);
  });
  if (inRange.length === newestFirst.length) {
    return inRange;
  }
  // Other systems' long numbers look like snowflakes too: one build shows whether these tell the time.
  const probe = inRange.at(0) ?? newestFirst[0];
  const run = (await open(probe))?.run;
  const misleading = run !== undefined && Math.abs(run.start - (timeOfBuild(probe) ?? run.start)) > START_SLACK_MS;
  return misleading ? newestFirst : inRange;
}
