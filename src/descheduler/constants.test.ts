import { readWhatIf, TODAY } from './constants';

const NONE = { quantile: '', window: '', penalty: '', cooldown: '' };

test('blank constants ask for no what-if', () => {
  expect(readWhatIf({ ...NONE, window: ' ' })).toBeUndefined();
});

test("today's constants, as people write them, are exactly today's", () => {
  expect(readWhatIf({ quantile: 'p66', window: '300s', penalty: '10%', cooldown: ' 10m ' })).toEqual(TODAY);
});

test.each(['0.8', '.8', '80%', '80 %', 'p80', 'P80'])('%s is the quantile 0.8', (quantile) => {
  expect(readWhatIf({ ...NONE, quantile })).toEqual({ ...TODAY, quantile: 0.8 });
});

test.each(['90m', '1h30m', '1h 30m', '5400s'])('%s is an hour and a half', (cooldown) => {
  expect(readWhatIf({ ...NONE, cooldown })?.cooldownSeconds).toBe(5400);
});

test.each(['25', '-0.1', '101%', 'NaN', '0.1, 0.25', '$penalty', '0.1) or vector(1'])(
  'the penalty %s is refused',
  (penalty) => {
    expect(() => readWhatIf({ ...NONE, penalty })).toThrow('The what-if penalty must lie between 0 and 1');
  }
);

test.each(['5', '30s', '25h', '5m] or up[5m', '-5m'])('the window %s is refused', (window) => {
  expect(() => readWhatIf({ ...NONE, window })).toThrow('The what-if window must last from 1m to 24h');
});
