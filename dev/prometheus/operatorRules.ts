/** The names that each generation of OpenShift's operator records. They are spelled out to check ours against. */
const RESOURCES = ['utilization:cpu', 'utilization:memory', 'pressure:cpu', 'pressure:memory'];
const prefixed = (names: string[]) => names.map((name) => `descheduler:${name}`);

const scores = (window: string) => [
  ...RESOURCES.map((resource) => `node${resource}:${window}:positivedeviation`),
  `node:ideal_point_positive_distance:${window}`,
  `node:linear_amplified_ideal_point_positive_distance:k3:${window}`,
];

const FOUR = prefixed([
  'nodeutilization:cpu:avg1m',
  'averageworkersutilization:cpu:avg1m',
  'nodepressure:cpu:avg1m',
  'combined_utilization_and_pressure:avg1m',
]);

const FIFTEEN = prefixed([
  ...RESOURCES.flatMap((resource) => [`node${resource}:avg1m`, `averageworkers${resource}:avg1m`]),
  'combined_utilization_and_pressure:avg1m',
  ...scores('avg1m'),
]);

const TWENTY_FOUR = [
  ...FIFTEEN,
  ...prefixed([
    ...scores('p66_5m'),
    'node:eviction_count:10m',
    'node:cooldown_multiplier:10m',
    'node:actuation_priority:p66_5m',
  ]),
];

export const OPERATOR_RULES = { 0: [], 4: FOUR, 15: FIFTEEN, 24: TWENTY_FOUR };
