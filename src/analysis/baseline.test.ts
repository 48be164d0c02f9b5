import { levelOf, runningLevels } from './baseline';

test.each([0, 1, 2, 6, 7, 8, 30])(
  'the running levels of %d values are the medians of their neighbourhoods',
  (length) => {
    const values = Array.from({ length }, (_, at) => (at * 37) % 11);
    const medians = values.map((_, at) => levelOf(values.slice(Math.max(0, at - 3), at + 4)));
    expect(runningLevels(values, 3)).toEqual(medians);
  }
);
