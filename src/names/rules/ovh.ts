import { type Rule } from '../rule';

export const ovh: Rule[] = [{ name: 'ovh', pattern: /-node-$/, suffix: /[\da-f]{6}/, node: {} }];
