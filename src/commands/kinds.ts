import { changesKind } from '../answers/changes';
import { listKind } from '../answers/choices';
import { compareKind } from '../answers/compare';
import { healthKind } from '../answers/health';
import { incidentsKind } from '../answers/incidents';
import { namesKind } from '../answers/names';
import { runsKind } from '../answers/runs';
import { sloKind } from '../answers/slo';
import { trendKind } from '../answers/trend';
import { checkKind } from './check';
import { explainKind } from './explain';
import { notifyKind } from './notify';
import { profileKind } from './profile';
import { releaseKind } from './release';
import { reportKind } from './report';
import { triageKind } from './triage';

/**
 * Each is a command, and a method of the library. The kinds that panels share are in `answers`. Those in this folder
 * write a file or send a message.
 */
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
