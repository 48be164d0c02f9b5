import { type Rule } from '../rule';

export const civo: Rule[] = [
  {
    name: 'civo',
    pattern:
      /\bk3s-.+?-([\da-f]{4}-[\da-f]{6}|[\da-f]{8})-(?:node(?:-pool)?|master)-([\da-f]{4}(?:-(?:[a-z\d]{5}|\*))?)$/,
    node: { start: /\bk3s-/ },
  },
];
