import { readFileSync } from 'node:fs';
import { deschedulerRules, RULES_PATH } from '../../dev/rules/deschedulerRules';

test('the committed rules are those that `npm run generate:rules` writes', () => {
  expect(readFileSync(RULES_PATH, 'utf8')).toBe(deschedulerRules());
});
