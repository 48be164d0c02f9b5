import { labelsKey } from './labels';

test('labels have one key only if they are equal, whatever their text holds', () => {
  const sets = [{ a: 'x', b: 'y' }, { a: 'x\0b\0y' }, { a: 'x1:b1:y' }, { ax: 'b' }, { a: 'xb' }, {}];
  expect(new Set(sets.map(labelsKey)).size).toBe(sets.length);
  expect(labelsKey({ a: 'x', b: 'y' })).toBe(labelsKey(sets[0]));
});
