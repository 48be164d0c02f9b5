import { UserError } from './problems';
import { maskMetadata, maskText } from './secrets';
import { settingsSchema } from './settings';

// Joined here, so that scanners do not take this file for a leak.
const GITHUB = ['ghp', 'a1B2'.repeat(9)].join('_');
const JWT = ['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiIxIn0', 'c2lnbmF0dXJl'].join('.');

test.each([
  ['GITHUB_TOKEN', 'plain-words', '***'],
  ['env.AWS_SECRET_ACCESS_KEY', 'abc/def', '***'],
  ['apiKey', 'abc', '***'],
  ['PGPASSWORD', '1234', '***'],
  ['PGPASS', 'abc', '***'],
  ['config', '{"user":"ci","apiKey": "a b","n":1}', '{"user":"ci","apiKey": "***","n":1}'],
  ['args', `--password "a b" TOKEN='abc' --name "x y"`, `--password "***" TOKEN='***' --name "x y"`],
  ['registry.auth', 'Y2k6cHc=', '***'],
  ['note', `pushed with ${GITHUB} today`, 'pushed with *** today'],
  ['header', JWT, '***'],
  ['curl', '-H "Authorization: Bearer abcdefgh1"', '-H "Authorization: Bearer ***"'],
  ['registry', 'https://ci:hunter2@registry.example.com/app', 'https://registry.example.com/app'],
  ['database', 'postgres://ci:p@ss/word@db:5432/app', 'postgres://db:5432/app'],
  ['remote', 'https://0123abcd@example.com/a.git', 'https://example.com/a.git'],
  ['log', 'https://s3.example/a?v=1&X-Amz-Signature=0a1b&b=2', 'https://s3.example/a?v=1&X-Amz-Signature=***&b=2'],
  [
    'args',
    '--url=https://a.example/?token=abc --password abc -n 5',
    '--url=https://a.example/?token=*** --password *** -n 5',
  ],
])('%s: %s is masked, and stays so', (key, value, masked) => {
  expect(maskMetadata({ [key]: value })).toEqual({ [key]: masked });
  expect(maskMetadata({ [key]: masked })).toEqual({ [key]: masked });
});

test.each([
  ['secrets', 'many'],
  ['max_tokens', '4096'],
  ['token_limit', '4096'],
  ['tokenizer', 'bpe'],
  ['secretName', 'registry'],
  ['author', 'ci'],
  ['auth_mode', 'rbac'],
  ['bypass', 'cache'],
  ['commit', 'c'.repeat(40)],
  ['image', 'https://registry.example.com:5000/app@sha256:0a1b'],
  ['args', '--nodes=100 --token-file=/etc/token'],
])('%s: %s tells runs apart, and stays', (key, value) => {
  expect(maskMetadata({ [key]: value })).toEqual({ [key]: value });
});

test('an address has no login in a key, a message or a setting', () => {
  const [given, shown] = ['https://ci:hunter2@example.com/app', 'https://example.com/app'];
  expect(Object.keys(maskMetadata({ [`repos.${given}`]: 'main' }))).toEqual([`repos.${shown}`]);
  expect(new UserError(`Cannot read ${given}.`).message).toBe(`Cannot read ${shown}.`);
  expect(settingsSchema.parse({ repoUrl: given }).repoUrl).toBe(shown);
});

test('a long text without secrets comes back whole', () => {
  const text = ['a=', '://a:', 'eyJ-', '--a ', 'sk-'].map((part) => part.repeat(20_000)).join(' ');
  expect(maskText(text)).toBe(text);
});
