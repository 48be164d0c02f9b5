import { changesKind } from './changes';
import { checkKind } from './check';
import { listKind } from './choices';
import { compareKind } from './compare';
import { explainKind } from './explain';
import { healthKind } from './health';
import { incidentsKind } from './incidents';
import { namesKind } from './names';
import { notifyKind } from './notify';
import { profileKind } from './profile';
import { releaseKind } from './release';
import { reportKind } from './report';
import { runsKind } from './runs';
import { sloKind } from './slo';
import { trendKind } from './trend';
import { triageKind } from './triage';

/** Each is a command, and a method of the library. */
export const KINDS = {
  list: listKind,
  query: trendKind,
  runs: runsKind,
  names: namesKind,
  health: healthKind,
  changes: changesKind,
  incidents: incidentsKind,
  explain: explainKind,
  profile: profileKind,
  triage: triageKind,
  notify: notifyKind,
  compare: compareKind,
  check: checkKind,
  release: releaseKind,
  report: reportKind,
  slo: sloKind,
};
