import { changesKind } from './changes';
import { listKind } from './choices';
import { compareKind } from './compare';
import { namesKind } from './names';
import { runsKind } from './runs';
import { sloKind } from './slo';
import { trendKind } from './trend';

/** Each is a command, and a method of the library. */
export const KINDS = {
  list: listKind,
  query: trendKind,
  runs: runsKind,
  names: namesKind,
  changes: changesKind,
  compare: compareKind,
  slo: sloKind,
};
