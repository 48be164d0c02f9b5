import { type Rule } from '../rule';

export const ovh: Rule[] = [{ name: 'ovh', pattern: /-node-$/, suffix: /(?!\d{6})[\da-f]{6}/, node: {} }];
