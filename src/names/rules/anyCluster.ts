import {
  BY_ROLE,
  DASHED_IPV4,
  GENERATED,
  GENERATED_INSIDE,
  HOST_END,
  IPV4,
  re,
  TEMPLATE_HASH,
  WORD_END,
  type BuiltInRule,
} from '../rule';

const ADDRESS_NODE = { start: /\*$/, group: BY_ROLE };
const HEXTET = /[\da-fA-F]{1,4}/;
/** When a CronJob was due: minutes since 1970, or seconds before Kubernetes 1.21. */
const SCHEDULE = /[23]\d{7}|1\d{9}/;

/** Each word here leaves one pod in 14 million uncut, so the list is short. Counters, as in `srv01`, cost nothing. */
const CHOSEN_ENDING = /http[sd]|pgsql|mssql|(?:[a-z]{3}|k8s)0\d|[a-z]{2}00\d/;
const WORD_START = /(?<![^-._])/;
/** Words whose number names a place, a size or a pool, and does not count members. */
const NUMBERED = /(?:east|west|north|south|central|pool|\b(?:md|group|zone|az|standard|highmem|highcpu|version|tier))-/;

/** Names that any cluster may have: addresses, pods, ids and counters. */
export const ANY_CLUSTER: BuiltInRule[] = [
  // Nodes that go by their address.
  {
    name: 'ipv6',
    pattern: re`(?<![^-])(\[?(?:(?:${HEXTET}:){7}${HEXTET}|(?:${HEXTET}(?::${HEXTET})*)?::[\da-fA-F:.]*)\]?)$`,
    node: ADDRESS_NODE,
  },
  { name: 'ipv4', pattern: /(?:^|-)$/, suffix: IPV4, node: ADDRESS_NODE },
  { name: 'address-in-name', pattern: re`(?<![\da-z]|\d\.)(${IPV4})(?!\.?\d)|\bip-(${DASHED_IPV4})\b` },
  {
    name: 'dashed-address',
    pattern: re`\b((?:10-\d{1,3}|172-\d\d|192-168|100-\d{2,3})-\d{1,3}-\d{1,3}|(?:2[\da-f]{3}|fd[\da-f]{2})(?:-[\da-f]{0,4}){3,7})${HOST_END}`,
    node: { group: BY_ROLE },
  },
  // Pods, by what owns them.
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
  // Ids and counters that belong to no provider. They cover Vultr, Hetzner and most bare metal.
  {
    name: 'uuid',
    pattern: /(?<![\da-fA-F])([\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12})/,
  },
  {
    name: 'hex-id',
    pattern: re`${WORD_START}((?=[a-f]*\d)(?=\d*[a-f])[\da-f]{8,})${WORD_END}`,
  },
  { name: 'long-id', pattern: re`${WORD_START}((?=(?:[a-z]*\d+[a-z]){4})[a-z\d]{16,})${WORD_END}` },
  { name: 'timestamp', pattern: re`-(\d{8,})${WORD_END}` },
  { name: 'ordinal', pattern: re`[a-z\d*]-(?<!${NUMBERED})(\d+)${HOST_END}` },
  {
    name: 'numbered-node',
    pattern: re`(?:master|worker|node|minion|agent|server|compute|host|control-?plane|\bcp)(\d+)${HOST_END}`,
  },
  { name: 'padded-counter', pattern: re`(?:[a-z]{2}|k8s)(0\d{1,3})${HOST_END}` },
];
