import fc from 'fast-check';
import { formatFilterText, parseFilterText } from './filterText';

test('a line of filters reads as typed, whatever the spacing', () => {
  expect(parseFilterText(' Verb=LIST ,Resource != pods,, Scope=~"a{1,2}", ')).toEqual([
    { label: 'Verb', operator: '=', values: ['LIST'] },
    { label: 'Resource', operator: '!=', values: ['pods'] },
    { label: 'Scope', operator: '=~', values: ['a{1,2}'] },
  ]);
});

test('only values that need it are quoted', () => {
  expect(formatFilterText({ Verb: 'LIST', Name: 'a, "b"' })).toBe('Verb=LIST, Name="a, ""b"""');
});

test('any labels come back from their text unchanged', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab ,"=!~\\\n$'), minLength: 1 });
  fc.assert(
    fc.property(fc.dictionary(word, word), (labels) => {
      const expected = Object.entries(labels).map(([label, value]) => ({ label, operator: '=', values: [value] }));
      expect(parseFilterText(formatFilterText(labels))).toEqual(expected);
    }),
    { seed: 1, numRuns: 500 }
  );
});

test.each([
  ['Verb="LIST', /never closed/],
  ['Verb=LIST, pods', /"pods" is not a filter/],
])('%s is refused with its cause', (text, cause) => {
  expect(() => parseFilterText(text)).toThrow(cause);
});
