/** Which of a folder's files, and which parts of a file of many runs, make one run. */
import { extent, greatest, groups, least, max, min, range, sort, sum } from 'd3-array';
import { timeInName } from '../../formats/artifactName';
import { countBy } from '../../model/countBy';
import { isProfile } from '../../model/profile';
import { HOUR_MS } from '../../model/units';
import { withoutProfiles, type Found } from './findResultFiles';
import { idOfTime, RUN_IDS } from './runMarks';

/** Shorter would cut a slow test in two; longer would join daily runs that report different metrics. */
const LONGEST_PAUSE_MS = 12 * HOUR_MS;

/** A number at the end of a file's name counts runs, unless it counts the pieces of one. */
const RUN_NUMBER = /(?<![a-z\d]|(?:shard|part|chunk|worker|of).)\d+$/i;

/** What is never divided between runs: a file, or what a file has of one run. */
interface Piece {
  id: string;
  files: Found[];
  /** What it measures. A run measures each thing once. */
  subjects: string[];
  /** To the second or better. */
  time?: number;
  commit?: string;
  /** The date or the id in its name. */
  mark?: string;
}

type NamedRun = [id: string, files: Found[]];

/**
 * Files that name their run (kube-burner's uuid) go by that, and ClusterLoader2's by the times in their names. Any others
 * are one run where they measure different things and nothing tells them apart. In a folder that is named for a run,
 * all are that run, with the id '', unless they show that there are several.
 */
export function splitIntoRuns(found: Found[], isRunFolder: boolean): NamedRun[] {
  const results = new Set(withoutProfiles(found));
  const runs = splitResults([...results], isRunFolder);
  const timeOf = ({ run, time, file }: Found) => run?.start ?? time ?? file.modified ?? 0;
  const spans = runs.map(([, files]) => ({ files, first: min(files, timeOf) ?? 0, last: max(files, timeOf) ?? 0 }));
  // A profile joins the run that is nearest in time.
  for (const profile of found.filter((each) => !results.has(each))) {
    const time = timeOf(profile);
    least(spans, ({ first, last }) => Math.max(first - time, time - last))?.files.push(profile);
  }
  return runs;
}

function splitResults(found: Found[], isRunFolder: boolean): NamedRun[] {
  const isReport = ({ named, time }: Found) => named && time !== undefined;
  const reports = splitByTime(
    found.filter(isReport).map((each) => ({ id: '', files: [each], subjects: subjectsOf(each), time: each.time }))
  );
  const byId = groups(
    found.filter((each) => !isReport(each)),
    ({ run }) => run?.id
  );
  const identified = byId.filter((run): run is NamedRun => run[0] !== undefined);
  const loose = byId.find(([id]) => id === undefined)?.[1] ?? [];
  const hasOneCommit = agree(loose.map(({ part, run }) => part && run?.commit));
  if (isRunFolder && found.length > 0 && reports.length <= 1 && identified.length <= 1 && hasOneCommit) {
    return [['', found]];
  }
  const pieces = groups(loose, ({ stem, part }) => `${stem}\0${part}`).map(([, files]) => pieceOf(files));
  return withDistinctIds([
    ...reports.map((run): NamedRun => [idOfTime(run[0].time ?? 0), filesOf(run)]),
    ...identified,
    ...joined(pieces).map((run): NamedRun => [idOf(run), filesOf(run)]),
  ]);
}

export function subjectsOf({ metric, names = [''] }: Found): string[] {
  // A run may take many profiles of one kind.
  return metric === undefined || isProfile(metric) ? [] : names.map((name) => `${metric}\0${name}`);
}

function pieceOf(files: Found[]): Piece {
  const [{ stem, part }] = files;
  const stated = {
    time: min(files, ({ run }) => run?.start),
    commit: files.find(({ run }) => run?.commit)?.run?.commit,
  };
  const subjects = new Set(files.flatMap(subjectsOf));
  if (part) {
    return { id: part, files, subjects: [...subjects], ...stated };
  }
  const stamp = timeInName(stem);
  const id = stamp ? undefined : [...RUN_IDS, RUN_NUMBER].map((pattern) => pattern.exec(stem)?.[0]).find(Boolean);
  return {
    id: stem,
    files,
    // Names that differ only in their time are of different runs, even where a file cannot be read.
    subjects: [...subjects.add(stamp?.before || stem)],
    time: stated.time ?? (stamp?.hasClock ? stamp.time : undefined),
    commit: stated.commit,
    mark: stamp && !stamp.hasClock ? idOfTime(stamp.time).slice(0, 10) : id,
  };
}

/** Where pieces clash and have no times to part them by, each stays a run: a wrong merge is worse than a missed one. */
function joined(pieces: Piece[]): Piece[][] {
  if (pieces.length > 0 && canBeOneRun(pieces)) {
    return [pieces];
  }
  return groups(pieces, ({ mark, commit }) => mark ?? commit).flatMap(([, alike]) => {
    if (canBeOneRun(alike)) {
      return [alike];
    }
    const timed = groups(
      alike.filter(({ time }) => time !== undefined),
      ({ commit }) => commit
    );
    return [
      ...timed.flatMap(([, own]) => splitByTime(own)),
      ...alike.filter(({ time }) => time === undefined).map((piece) => [piece]),
    ];
  });
}

function canBeOneRun(pieces: Piece[]): boolean {
  const [first = 0, last = 0] = extent(pieces, ({ time }) => time);
  return (
    agree(pieces.map(({ mark }) => mark)) &&
    agree(pieces.map(({ commit }) => commit)) &&
    last - first <= LONGEST_PAUSE_MS &&
    new Set(pieces.flatMap(({ subjects }) => subjects)).size === sum(pieces, ({ subjects }) => subjects.length)
  );
}

function agree(stated: Array<string | undefined>): boolean {
  return new Set(stated.filter(Boolean)).size <= 1;
}

/** A subject that comes again means that a new run began: at the longest pause since it last came. */
function splitByTime(unsorted: Piece[]): Piece[][] {
  const pieces = sort(unsorted, ({ time }) => time);
  const pauseBefore = (index: number) => (pieces[index].time ?? 0) - (pieces[index - 1].time ?? 0);
  const lastSeen = new Map<string, number>();
  const starts: number[] = [];
  pieces.forEach(({ subjects }, index) => {
    const previous = max(subjects, (subject) => lastSeen.get(subject)) ?? -1;
    if (index === 0 || pauseBefore(index) > LONGEST_PAUSE_MS) {
      starts.push(index);
    } else if (previous >= starts[starts.length - 1]) {
      starts.push(greatest(range(previous + 1, index + 1), pauseBefore) ?? index);
    }
    subjects.forEach((subject) => lastSeen.set(subject, index));
  });
  return starts.map((start, position) => pieces.slice(start, starts[position + 1]));
}

/** What the pieces have in common, else the id of the first. */
function idOf(run: Piece[]): string {
  const start = min(run, ({ time }) => time);
  const shared = run.find(({ mark }) => mark)?.mark ?? (start === undefined ? undefined : idOfTime(start));
  return (run.length > 1 && shared) || run[0].id;
}

function filesOf(run: Piece[]): Found[] {
  return run.flatMap(({ files }) => files);
}

/** Two files can each have a run of the same time. */
function withDistinctIds(runs: NamedRun[]): NamedRun[] {
  const counts = countBy(runs, ([id]) => id);
  return runs.map(([id, files]) => [counts.get(id) === 1 ? id : `${id}-${files[0].file.name}`, files]);
}
