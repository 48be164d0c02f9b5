import { kopsVersion, prowFacts, prowFileSchema } from './prowMetadata';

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

describe('the commit is the build that was tested', () => {
  const BUILT = 'v1.35.0-alpha.1.77+0123456789abcd';
  const started = prowFileSchema.parse({ 'repo-commit': A, repos: { 'acme/provider': 'main' } });
  const tested = { commit: '0123456789abcd', repo: 'kubernetes/kubernetes', version: BUILT };

  test('job-version outranks the checkout', () => {
    expect(factsOf(started, { metadata: { 'job-version': BUILT } })).toMatchObject(tested);
  });

  test.each([BUILT, `"https://dl.example.test/ci/${BUILT.replace('+', '%2B')}/"`])('so does %s from kops', (value) => {
    const version = kopsVersion(`spec:\n  kubernetesVersion: ${value}\n  masterPublicName: api\n`);
    expect(prowFacts(started, undefined, version)).toMatchObject(tested);
  });

  test.each(['v1.35.0', 'v1.35.0+aaaaaaaaaaaaaa', 'v2.1.0+20260301'])(
    '%s leaves the checkout its commit',
    (version) => {
      expect(factsOf(started, { 'job-version': version })).toMatchObject({ commit: A, repo: 'acme/provider', version });
    }
  );
});
