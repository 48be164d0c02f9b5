/** One naming scheme. Rules see names in which earlier rules have already put `*`. */
export interface BuiltInRule {
  name: string;
  /** Each capture group is a volatile part; they may not nest. With `suffix`, it sees the stem before that. */
  pattern: RegExp;
  /**
   * The volatile piece that ends the name, or its host: what follows the last dash, or the address in `ip-10-0-0-1`.
   * Rules with a suffix go first and only the first that fits applies, which lets thousands of names with one stem
   * share one answer. Then every other rule has a turn.
   */
  suffix?: RegExp;
  /** Present where the scheme is one of nodes. */
  node?: NodeScheme;
  /** Present where the scheme is one of a controller's pods, which are never static. */
  replica?: true;
}

export interface NodeScheme {
  /** Finds the node's name at the end of a static pod's canonical name, where the scheme fixes how it begins. */
  start?: RegExp;
  /** The group, in place of the name's stable words. */
  group?: string;
}

/** The group of a node whose name tells nothing, so that its role must stand in. */
export const BY_ROLE = '';

/** A regular expression with others spliced in, each as one unit. */
export function re(text: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  return new RegExp(String.raw(text, ...parts.map(({ source }) => `(?:${source})`)));
}

/** The end of a name, or of the host in a fully qualified one. */
export const HOST_END = /(?=$|\.[a-z])/;

/** The end of a word. Unlike `\b`, it does not fall before a `*`. */
export const WORD_END = /(?=$|[-._])/;

/** What Kubernetes appends to `generateName`. Until 2017 it also drew on 0, 1 and 3. */
export const GENERATED = /[b-df-hj-np-tv-xz\d]{5}/;

const CHOSEN_WORD = /http[sd]|[mp][gs]sql|svclb|(?:dhcp|snmp|smtp)d|(?:ssh|gcs|rbd)fs|nfsv4|(?:[ns]b|vs)ctl|k8s|\d{5}/;
const AZURE_SIZE = /[bdf]\d[a-z]{1,2}v\d/;

/** A generated piece in the middle of a name, where chosen words such as `pgsql` and `d4sv5` are likelier. */
export const GENERATED_INSIDE = re`(?!${CHOSEN_WORD}|${AZURE_SIZE})[b-df-hj-np-tv-xz24-9]{5}`;

/** A pod template's hash: a number spelt in ten safe characters, or any longer piece without vowels or in hex. */
export const TEMPLATE_HASH = /[4-9bcdf]{6,7}|[b-df-hj-np-tv-xz\d]{8,10}|(?=[a-f]*\d)[\da-f]{8,10}/;

/** Looks ahead for what chosen words seldom hold: a digit between letters, or a long run of consonants. */
export const LOOKS_RANDOM = /(?![a-z\d]*(?:k8s|k3s|e2e|ec2))(?=[a-z\d]*(?:\d[a-z]|[b-df-hj-np-tv-xz]{5}))/;

export const IPV4 = /\d{1,3}(?:\.\d{1,3}){3}/;
export const DASHED_IPV4 = /\d{1,3}(?:-\d{1,3}){3}/;
