/**
 * CI systems copy their environment into a run's metadata, tokens and all, and what we store or show is read by more
 * people than the CI's settings are. Every secret becomes the same mask, so a rotated one is no difference between runs.
 */
import type { Labels } from './labels';
import type { Run } from './run';
import type { Table } from './table';

const MASK = '***';

/** Matched against a name in lower case, with its words parted by `_`. Plurals are counts, such as `max_tokens`. */
const PASSWORD_NAME = /pass(word|wd|phrase)(_|$)|(_|pg|db|ssh)(pass|pwd)$/;
const SECRET_NAME =
  /(token|secret|credentials?|cookie|(api|access|private|signing|ssh|license|account)_?key)(_|$)|(^|_)(auth|authorization|pat|dsn|sig|signature|webhook(_url)?)$/;
/** A name that ends so says something about a secret, and does not hold it. */
const ABOUT_A_SECRET = /_(name|file|path|type|mode|count|size|length|ttl)$/;
const SETTING = /^(|true|false|yes|no|on|off|none|\d{1,6})$/i;

/** Issuers give their tokens a prefix so that scanners can find them. */
const TOKENS = new RegExp(
  [
    /\b(gh[pousr]_|github_pat_|gl(pat|rt|dt|cbt)-|glsa_|glc_|xox[abeprs]-|dckr_pat_|sk_live_|ya29\.|hvs\.|sha256~)[\w.-]{8,}/,
    /\b(npm_|hf_|AIza|sk-(ant-|proj-)?)(?=[\w-]{0,30}[A-Z])[\w-]{30,}/,
    /\b(AKIA|ASIA)[A-Z\d]{16}\b/,
    // A JSON Web Token.
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
    /-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*/,
    /(?<=\bBearer |Authorization: (Basic|token) )[\w.~+/=-]{8,}/,
    /(?<=hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g'
);

/** People leave `/` and `@` in a password unescaped, so after `user:` it runs to the last `@`, unless a port follows. */
const LOGIN = /:\/\/(?:[^\s/:@]{0,256}:(?!\d+[/?#])[^\s"']{0,512}|[^\s/?#"']{1,512})@/g;

/** `name=value` in an address or a command, `--name value`, or `"name": "value"`. A quoted value runs to its next quote. */
const ASSIGNMENT =
  /(?<![\w.-])((?:--[\w.-]+ (?=[^-])|[\w.-]+(?:=|["']: ?))["']?)(?=((?<=["'])[^"']{1,2048}|[^\s&;,"']{1,2048}))/g;

function isSecret(name: string, value: string): boolean {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, '_')
    .replace(/_$/, '')
    .toLowerCase();
  const holdsOne = PASSWORD_NAME.test(words)
    ? /^(?!true$|false$)./is.test(value)
    : SECRET_NAME.test(words) && !SETTING.test(value);
  return holdsOne && !ABOUT_A_SECRET.test(words);
}

/** Drops the login from each address in a text, and masks tokens and the values of secret parameters. */
export function maskText(text: string): string {
  const plain = text.replace(LOGIN, '://').replace(TOKENS, MASK);
  let [masked, end] = ['', 0];
  // Not `matchAll`, which copies the pattern for each of a job's many texts.
  for (let match; (match = ASSIGNMENT.exec(plain));) {
    const { 1: name, 2: value, index } = match;
    if (index >= end && isSecret(name, value)) {
      masked += plain.slice(end, index) + name + MASK;
      end = index + name.length + value.length;
    }
  }
  return masked + plain.slice(end);
}

export function maskMetadata(metadata: Labels): Labels {
  return Object.fromEntries(
    Object.entries(metadata).map(([key, value]) => [maskText(key), isSecret(key, value) ? MASK : maskText(value)])
  );
}

/** A load test names its series after what it calls. Other labels stay whole, since masking joins series. */
export function maskAddresses({ labels }: Table): void {
  for (const { values } of labels) {
    for (let row = 0; row < values.length; row++) {
      if (values[row].includes('://')) {
        values[row] = maskText(values[row]);
      }
    }
  }
}

/** Masking twice changes nothing more. */
export function withoutSecrets(run: Run): Run {
  const masked = { ...run, metadata: maskMetadata(run.metadata) };
  for (const fact of ['commit', 'repo', 'version', 'link'] as const) {
    const text = run[fact];
    if (text !== undefined) {
      masked[fact] = maskText(text);
    }
  }
  return masked;
}
