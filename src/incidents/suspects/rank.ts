/** Ranks commits by how well they match what moved. A candidate is a guess, not a culprit, and says what it rests on. */
import { sort, sum } from 'd3-array';
import { labelValue, NODE_GROUP } from '../../model/labels';
import type { Candidate, Commit } from '../../model/repository';
import type { SeriesRef } from '../../model/series';

/** A title says what a commit is about; a path, where it is; and a diff mentions much in passing. */
const WEIGHTS = { title: 3, paths: 2, diff: 1 };
/** The weight of a general word. A label's words say what moved, while a metric's or a qualifier's only say what kind. */
const GENERAL = 0.3;
/** Tests and docs are no part of the program that is measured. */
const INERT = /(^|\/)(docs?|test|tests|testdata|\.github|CHANGELOG)\/|_test\.go$|\.md$|(^|\/)OWNERS/;
const COMMON_WORD = /^(get|list|watch|post|put|patch|create|update|delete|kube)$/;
const STOP_WORD =
  /^(avg|max|min|count|result|metric|load|density|usage|summary|prometheus|simple|seconds|benchmark|the|and|for)$/;

/** A metric that is named after its file's format says nothing of what moved. */
const FORMATS = ['KubeVirt', 'Results', 'GoBenchmark', 'PerfData'];

/** What a measurement is about, in the words of the code behind it. */
const RELATED: Record<string, string[]> = {
  scheduling: ['scheduler'],
  schedule: ['scheduler'],
  apiresponsiveness: ['apiserver', 'cacher'],
  startup: ['kubelet', 'scheduler'],
  network: ['proxy'],
};

const NO_MATCH = 'In the range, with no matching word.';

export const hasReason = ({ why }: Candidate) => !why.startsWith(NO_MATCH);

/** Likeliest first. */
export function rankCommits(commits: Commit[], members: SeriesRef[]): Candidate[] {
  const words = wordsOf(members);
  const mentions = commits.map((commit) => mentionsIn(commit, [...words.keys()]));
  // A word that most commits of the range have singles none of them out.
  const rarity = (word: string) => Math.log(1 + commits.length / sum(mentions, (each) => Number(each.has(word))));
  const weights = new Map([...words].map(([word, weight]) => [word, weight * rarity(word)]));
  const scored = commits.map(({ commit, pr, title, paths, functions }, index) => {
    const matches = [...mentions[index]]
      .map(([word, { strength, places }]) => ({ word, places, score: strength * (weights.get(word) ?? 0) }))
      .sort((a, b) => b.score - a.score);
    const isInert = paths.length > 0 && paths.every((path) => INERT.test(path));
    const reasons = matches.slice(0, 3).map(({ word, places }) => `"${word}" in its ${places.join(', ')}`);
    const why = [
      reasons.length > 0 ? `Has ${reasons.join('; ')}.` : NO_MATCH,
      isInert && 'It changes only tests or docs.',
    ];
    const score = (0.01 + sum(matches, (match) => match.score)) * (isInert ? 0.2 : 1);
    const touches = paths
      .filter((path) => !INERT.test(path))
      .map((path) => ({ path, functions: functions?.get(path) ?? [] }));
    return { score, candidate: { commit, pr, title, why: why.filter(Boolean).join(' '), touches } };
  });
  return sort(scored, ({ score }) => -score).map(({ candidate }) => candidate);
}

/** In lower case and the singular, each with its weight: the share of members that have it, so that one stray does not lead. */
function wordsOf(members: SeriesRef[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { metric, labels } of members) {
    const own = new Map<string, number>();
    const add = (text: string, weight: number) => {
      const related = (word: string) => (Object.hasOwn(RELATED, word) ? RELATED[word] : []);
      for (const word of split(text).flatMap((each) => [each, ...related(each)])) {
        own.set(word, Math.max(weight, own.get(word) ?? 0));
      }
    };
    add(FORMATS.includes(metric) ? '' : metric, Object.keys(labels).length > 0 ? GENERAL / 2 : 1);
    Object.keys(labels).forEach((name) =>
      add(labelValue(labels, name), ['Scope', 'Test', NODE_GROUP].includes(name) ? GENERAL / 2 : 1)
    );
    for (const [word, weight] of own) {
      const share = ((COMMON_WORD.test(word) ? GENERAL : 1) * weight) / members.length;
      weights.set(word, (weights.get(word) ?? 0) + share);
    }
  }
  return weights;
}

function split(text: string): string[] {
  const words = text
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
  return words
    .filter((word) => word.length >= 3 && !STOP_WORD.test(word))
    .map((word) => word.replace(/(?<=.{3})(ies|(?<!s)s)$/, ''));
}

/** Separators are dropped, so that `resourceclaims` finds `ResourceClaim` and `resource-claim`. */
function mentionsIn({ title, paths, diff }: Commit, words: string[]) {
  const texts = Object.entries({ title, paths: paths.join('\n'), diff }).map(([place, text]) => ({
    place: place as keyof typeof WEIGHTS,
    text: text.toLowerCase().replace(place === 'title' ? /[ _-]/g : /[_-]/g, ''),
  }));
  const mentions = new Map<string, { strength: number; places: string[] }>();
  for (const word of words) {
    const counts = texts
      .map(({ place, text }) => ({ place, count: text.split(word).length - 1 }))
      .filter(({ count }) => count > 0);
    if (counts.length > 0) {
      // Twenty mentions count twice as much as one, so that a large commit does not win by its size.
      const strength = sum(counts, ({ place, count }) => WEIGHTS[place] * (1 + Math.min(1, Math.log(count) / 3)));
      mentions.set(word, { strength, places: counts.map(({ place }) => place) });
    }
  }
  return mentions;
}
