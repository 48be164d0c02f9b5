/** What in a name, or in a file's content, marks a run. */
import type { RunClues } from '../../formats/format';

/** What tools and people call any run's folder. */
export const ANY_RUN = '(?:collected-)?metrics|runs?|builds?|results?|reports?|out(?:put)?';

/** What ends the name of a run's folder. A bare number does not, since `nodes-100` and `nodes-500` are two jobs. */
export const RUN_IDS = [
  /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  // A commit.
  /(?<![a-z\d])(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}$/i,
  new RegExp(`(?<![a-z])(?:${ANY_RUN})[-_ ]?\\d+$`, 'i'),
  // kube-burner's `--uuid` takes any text.
  /(?<=^collected-metrics-).+/,
];

export function idOfTime(time: number): string {
  return new Date(time).toISOString().replace(/:|\.000/g, '');
}

/** Tells a run from the others in its file, whatever is added to the file later. Empty where nothing is stated. */
export function partOf({ id, start, commit = '' }: RunClues = {}): string {
  return id ?? (start === undefined ? commit.replace(/^([\da-f]{12})[\da-f]+$/, '$1') : idOfTime(start));
}
