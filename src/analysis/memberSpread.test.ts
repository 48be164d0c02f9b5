import { range } from 'd3-array';
import { memberSpread } from './memberSpread';

/** Three runs of 500 members that lie between 100 and `top`. */
const fleet = (top: number, factorOf: (member: number) => number = () => 1) =>
  [0.99, 1, 1.01].map((ofRun) => range(500).map((at) => (100 + ((top - 100) * at) / 499) * ofRun * factorOf(at)));

const eleven = (factor: number) => (member: number) => (member % 47 === 0 ? factor : 1);

test.each([
  ['eleven grow thirtyfold', fleet(110), fleet(110, eleven(30)), true, { moved: 11, isFew: true, side: 'after' }],
  ['those eleven recover', fleet(110, eleven(30)), fleet(110), false, { moved: 11, isFew: true, side: 'before' }],
  ['eleven collapse', fleet(110), fleet(110, eleven(0.1)), false, { moved: 11, isFew: true, side: 'after' }],
  ['all rise', fleet(110), fleet(110, () => 1.35), true, { moved: 500, isFew: false }],
  ['a wide fleet rises as one', fleet(1000), fleet(1000, () => 1.3), true, { isFew: false }],
  ['nothing moves', fleet(110), fleet(110), true, { moved: 0, isFew: false }],
])('tells who moved where %s', (_, before, after, hasRisen, expected) => {
  expect(memberSpread(before, after, hasRisen)).toMatchObject({ of: 500, ...expected });
});
