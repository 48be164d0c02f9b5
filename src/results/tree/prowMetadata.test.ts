import { prowFacts, prowFileSchema } from './prowMetadata';

const [A, B] = ['a', 'b'].map((digit) => digit.repeat(40));
const factsOf = (started, finished) =>
  prowFacts(started && prowFileSchema.parse(started), finished && prowFileSchema.parse(finished));

test.each([
  [{ timestamp: 2, passed: true, result: 'SUCCESS' }, 'success'],
  [{ timestamp: 2, passed: false, result: 'SUCCESS' }, 'failure'],
  [{ timestamp: 2, passed: null, result: 'success' }, 'success'],
  [{ timestamp: 2, result: 'error' }, 'failure'],
  [{ timestamp: 2, passed: false, result: 'aborted' }, 'aborted'],
  [{ timestamp: 2 }, 'unknown'],
  [{ passed: true }, 'running'],
  [undefined, 'running'],
])('finished.json %j means %s', (finished, result) => {
  expect(factsOf({ timestamp: 1 }, finished).result).toBe(result);
});

test.each([
  [
    'the pod utilities',
    { 'repo-commit': A, repos: { 'acme/app': 'main' } },
    { revision: 'main' },
    { commit: A, repo: 'acme/app' },
  ],
  [
    'bootstrap',
    { 'repo-version': 'v1.20.0+0123abc', repos: { 'k8s.io/kubernetes': 'master', 'k8s.io/release': 'master' } },
    { metadata: { 'repo-commit': B, 'job-version': 'v1.20.1+bbbbbbb' } },
    { commit: B, version: 'v1.20.1+bbbbbbb', repo: 'kubernetes/kubernetes' },
  ],
  [
    'a branch in place of a commit',
    { 'repo-commit': 'master' },
    { 'job-version': 'v1.36.0-rc.1.5+0123abcd' },
    { commit: '0123abcd' },
  ],
  [
    'several repositories',
    { 'repo-commit': B, repos: { 'a/tools': `main:${A}`, 'b/app': `main:${B}` } },
    {},
    { commit: B, repo: 'b/app' },
  ],
  [
    'fields of odd types',
    { timestamp: '5', repos: 7, pull: [] },
    { metadata: { go: { version: 1.24 } } },
    { start: 5000, metadata: { 'go.version': '1.24' } },
  ],
])('the revision is found with %s', (_, started, finished, facts) => {
  expect(factsOf(started, finished)).toMatchObject(facts);
});
