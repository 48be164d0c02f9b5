import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { configSchema } from '../../src/model/config';
import { RULES } from '../../src/alerting/rules';
import { validate } from '../../src/model/validate';

const read = (yaml: string) => validate(configSchema, parse(yaml), 'The config');

test.each([
  ['alerts: { watchs: [] }', 'Unrecognized key: "watchs"'],
  ['alerts: { watches: [] }', 'alerts.watches: Expected a watch'],
  ['alerts: { watches: [{ silentAfter: 36 }] }', 'alerts.watches.0.silentAfter: Expected never, or a duration'],
  ['alerts: { watches: [{ excludedRuns: [2068741058296025088] }] }', 'build ids in quotes'],
  ['alerts: { watches: [{ where: [Verb] }] }', '"Verb" is not a filter'],
  ['alerts: { grafanaUrl: "grafana:3000" }', 'alerts.grafanaUrl: Expected an http'],
])('%s is refused with its cause', (yaml, cause) => {
  expect(() => read(yaml)).toThrow(cause);
});

test('an empty section watches everything, and an address may end in a slash', () => {
  expect(read('alerts:').alerts.watches).toMatchObject([{ jobs: [], direction: 'worse', maxAgeRuns: 20 }]);
  expect(read('alerts: { publicUrl: "https://a.test/perf/" }').alerts.publicUrl).toBe('https://a.test/perf');
});

test('the manual names every rule', () => {
  const page = readFileSync('docs/alerting.md', 'utf8');
  expect(RULES.map(({ name }) => name).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
