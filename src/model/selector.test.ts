import fc from 'fast-check';
import { compileWildcards } from './selector';

test('a wildcard matches what its regular expression does', () => {
  const text = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  const property = fc.property(text('ab*'), text('ab'), (pattern, name) => {
    expect(compileWildcards([pattern])(name)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name));
  });
  fc.assert(property, { seed: 1, numRuns: 3_000 });
});
