import { HOST_END, re, WORD_END, type Rule } from '../rule';

const WORD_START = /(?<![^-._])/;
/** Words whose number names a place, a size or a pool, and does not count members. */
const NUMBERED = /(?:east|west|north|south|central|pool|\b(?:md|group|zone|az|standard|highmem|highcpu|version|tier))-/;

/** Ids and counters that belong to no provider. They cover Vultr, Hetzner and most bare metal. */
export const generic: Rule[] = [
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
