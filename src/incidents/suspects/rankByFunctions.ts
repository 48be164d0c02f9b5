/** Puts first the candidates that touch what grew in a profile. That is far better evidence than a word, and still no proof. */
import { sort } from 'd3-array';
import type { GrownFunction } from '../../analysis/growth/grownFunctions';
import { shortName } from '../../model/profile';
import type { Candidate } from '../../model/repository';

type Place = Pick<GrownFunction, 'name' | 'file'>;

/** Where neither path ends the other, as with Kubernetes' `staging`, this many parts at their ends must agree. */
const PATH_PARTS = 4;

/** `grown` has the strongest evidence first. Candidates that touch none keep their order, after the others. */
export function rankByFunctions(candidates: Candidate[], grown: GrownFunction[]): Candidate[] {
  const clues = [
    ...grown.map((each) => ({ place: each, isFunction: true, why: `Changes ${shortName(each.name)}, which grew.` })),
    ...grown.map((each) => ({
      place: each,
      isFunction: false,
      why: `Changes ${each.file.split('/').at(-1)}, the file of ${shortName(each.name)}, which grew.`,
    })),
    ...grown.flatMap(({ name, callers }) =>
      callers.map((caller) => ({
        place: caller,
        isFunction: true,
        why: `Changes ${shortName(caller.name)}, through which ${shortName(name)} grew.`,
      }))
    ),
  ];
  const ranked = candidates.map((candidate) => {
    const rank = clues.findIndex(({ place, isFunction }) =>
      candidate.touches?.some(
        ({ path, functions }) =>
          isSameFile(path, place.file) && (!isFunction || functions.some((declared) => isDeclared(place, declared)))
      )
    );
    return rank < 0 ? { rank: Infinity, candidate } : { rank, candidate: { ...candidate, why: clues[rank].why } };
  });
  return sort(ranked, ({ rank }) => rank).map(({ candidate }) => candidate);
}

/** A profile has the path on the machine that built the program, perhaps in `vendor` or in a module's cache. */
function isSameFile(path: string, built: string): boolean {
  const [ours, theirs] = [path, built.replace(/^.*\/vendor\/|@v[^/]*|^\.?\//g, '')].map((each) => each.split('/'));
  const parts = Math.min(ours.length, theirs.length, PATH_PARTS);
  return ours.slice(-parts).join('/') === theirs.slice(-parts).join('/');
}

/** `declared` is `Name` or `Type.Name`. A closure is a part of the function that holds it. */
function isDeclared({ name }: Place, declared: string): boolean {
  const plain = name.replace(/\[.*\]|(?<=\w)\(.*|(\.func|\.gowrap|\.deferwrap|-range|-fm)+$/g, '');
  return `.${plain.replace(/\W+/g, '.')}`.endsWith(`.${declared}`);
}
