import { configSchema } from './config';
import { validate } from './validate';

const read = (config: object) => validate(configSchema, config, 'The config');

test('settings are read as they are typed', () => {
  const watch = { direction: 'Up', ignore: 'True', sloRuns: '2', minSize: '0.2', silentAfter: 'Never' };
  const slo = { name: 'a', limit: '1.5', bound: 'MIN' };
  expect(
    read({ detection: { minSize: '10%', sensitivity: 'High' }, slos: [slo], alerts: { watches: [watch] } })
  ).toMatchObject({
    detection: { minSize: 0.1, sensitivity: 'high' },
    slos: [{ limit: 1.5, bound: 'min' }],
    alerts: { watches: [{ direction: 'up', ignore: true, sloRuns: 2, minSize: 0.2, silentAfter: Infinity }] },
  });
});

test.each([
  [{ detection: { minSize: '10' } }, /detection.minSize.*5%/],
  [{ detection: { sensitivity: 'highest' } }, /detection.sensitivity.*"high"/],
  [{ slos: [{ name: 'a', limit: '' }] }, /slos.0.limit/],
])('%j is refused', (config, cause) => expect(() => read(config)).toThrow(cause));
