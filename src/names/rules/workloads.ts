import { GENERATED, GENERATED_INSIDE, re, TEMPLATE_HASH, type Rule } from '../rule';

/** When a CronJob was due: minutes since 1970, or seconds before Kubernetes 1.21. */
const SCHEDULE = /[23]\d{7}|1\d{9}/;

/** Each word here leaves one pod in 14 million uncut, so the list is short. Counters, as in `srv01`, cost nothing. */
const CHOSEN_ENDING = /http[sd]|pgsql|mssql|(?:[a-z]{3}|k8s)0\d|[a-z]{2}00\d/;

/** Pods, by what owns them. */
export const workloads: Rule[] = [
  { name: 'cronjob-pod', replica: true, pattern: re`-(${SCHEDULE}(?:-\d+)?)-$`, suffix: GENERATED },
  { name: 'deployment-pod', replica: true, pattern: re`.-(${TEMPLATE_HASH})-$`, suffix: GENERATED },
  // Before 2017 a hash was decimal and a suffix could hold vowels.
  { name: 'early-deployment-pod', replica: true, pattern: /-(\d{9,10})-$/, suffix: /(?=[a-z]*\d)[a-z\d]{5}/ },
  // Only the word tells a Job's index from a number in its owner's name, as in `worker-0`.
  { name: 'indexed-job-pod', replica: true, pattern: /(?:job|\bindexed(?:-[a-z]+)*)-(\d+)-$/, suffix: GENERATED },
  { name: 'generated-owner', pattern: re`.-(?=[a-z]*\d+[a-z])(${GENERATED_INSIDE})-$`, suffix: GENERATED },
  // DaemonSets, Jobs, Karpenter's node claims and whatever else uses `generateName`.
  { name: 'generated-suffix', pattern: /.-$/, suffix: re`(?!${CHOSEN_ENDING})${GENERATED}` },
  {
    // `generateName` is cut to 58 characters, which takes the last dash and perhaps some of the hash.
    name: 'truncated-pod',
    replica: true,
    pattern: /^(?=[^*]{63}$).+?(?:-([\dbcdf]{1,10}|[b-df-hj-np-tv-xz\d]{6,10}))?([b-df-hj-np-tv-xz24-9]{5})$/,
  },
  { name: 'version', pattern: /-(v\d+(?:\.\d+)+(?:-(?:alpha|beta|rc|gke)\.?\d+)?)(?=-|$)/ },
  // Add-ons once carried a revision. `v1` and `v2` often run side by side, so one digit stays.
  { name: 'add-on-revision', pattern: /-(v\d\d)-\*$/ },
];
