import { readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../../dev/support/tempDir';
import { readDecisions, writeDecision } from './triageFile';

const fileOf = (content: string | Uint8Array) => join(tempDir({ 'triage.yml': content }), 'triage.yml');
const known = { id: '20250210-1200-0badc0de', status: 'known' as const };
const added = {
  id: '20250301-0800-12345e10',
  status: 'ignored' as const,
  symptoms: { '12345e10': 0.5, '00123456': 1 },
};
const TYPED = `# Reviewed on Mondays.
decisions:
  # Waits for the revert.
  - id: ${known.id} # LIST calls
    status: known
# The end.
`;
const commentsOf = (text: string) => text.match(/#[^\r\n]*/g) ?? [];

test.each([
  ['as typed', TYPED],
  ['with CRLF', TYPED.replaceAll('\n', '\r\n')],
  ['with CR', TYPED.replaceAll('\n', '\r')],
  ['with a byte order mark', `\uFEFF${TYPED}`],
  ['as UTF-16', Buffer.from(`\uFEFF${TYPED}`, 'utf16le')],
  ['with a document marker', `---\n${TYPED}`],
  ['with no last line break', TYPED.trimEnd()],
  ['with the list not indented', TYPED.replace(/^ {2}/gm, '')],
  ['with keys left empty', TYPED.replace('known\n', 'known\n    link:\n    note:\n')],
])('a file saved %s is read, and keeps its comments when it is added to', async (_, content) => {
  const file = fileOf(content);
  expect(await readDecisions(file)).toEqual([known]);
  await writeDecision(file, added);
  expect(await readDecisions(file)).toEqual([known, added]);
  expect(commentsOf(readFileSync(file, 'utf8'))).toEqual(commentsOf(TYPED));
});

test.each([
  '',
  '# Nothing yet.',
  '---\n# Nothing yet.\n',
  'decisions:\n',
  'decisions: [] # none\n',
  'decisions:\n  # - id: a\n',
  '{}',
])('a file with no decision takes its first: %j', async (content) => {
  const file = fileOf(content);
  expect(await readDecisions(file)).toEqual([]);
  await writeDecision(file, known);
  expect(await readDecisions(file)).toEqual([known]);
  expect(commentsOf(readFileSync(file, 'utf8'))).toEqual(commentsOf(content));
});

test('a second decision on an id replaces the first, and keeps comments and line ends', async () => {
  const typed = TYPED.replace('known\n', 'known # ask on the list\n\n').replaceAll('\n', '\r\n');
  const file = fileOf(typed);
  await writeDecision(file, { ...known, status: 'accepted' });
  expect(readFileSync(file, 'utf8')).toBe(typed.replace('status: known', 'status: accepted'));
});

test.each(['a: "b" # c\n- d', 'null', '007', '*star', ' padded '])('the note %j stays text', async (note) => {
  const file = fileOf(TYPED.replace('known\n', 'known\n    note: old\n'));
  await writeDecision(file, { ...known, note });
  expect(await readDecisions(file)).toEqual([{ ...known, note }]);
});

test('the file and its folder are made, and decisions written at once are all kept', async () => {
  const file = join(tempDir(), 'perf', 'triage.yml');
  expect(await readDecisions(file)).toBeUndefined();
  const ids = ['a', 'b', 'c', 'd'].map((digit) => `20260624-1700-5d0c9b1${digit}`);
  await Promise.all(ids.map((id) => writeDecision(file, { ...known, id })));
  expect((await readDecisions(file))?.map(({ id }) => id).sort()).toEqual(ids);
});

test('a file in Windows-1252 is refused, and keeps its bytes', async () => {
  const bytes = Buffer.from(`# René looks after this file\n${TYPED}`, 'latin1');
  const file = fileOf(bytes);
  await expect(writeDecision(file, added)).rejects.toThrow(`${file}: The file is not UTF-8`);
  expect(readFileSync(file)).toEqual(bytes);
});

test('a link stays a link', async () => {
  const [target, link] = [fileOf(TYPED), join(tempDir(), 'link.yml')];
  symlinkSync(target, link);
  await writeDecision(link, added);
  expect([readlinkSync(link), await readDecisions(target)]).toEqual([target, [known, added]]);
});

test.each([
  ['a mistyped status', TYPED.replace('status: known', 'status: knwon'), /status/],
  ['a mistyped key', TYPED.replace('known\n', 'known\n    notes: x\n'), /notes/],
  ['a link that runs a script', TYPED.replace('known\n', 'known\n    link: javascript:alert(1)\n'), /http/],
  ["a merge's conflict", `<<<<<<< HEAD\n${TYPED}=======\n>>>>>>> main\n`, /not valid YAML/],
])('%s is refused with the name of the file, which is left as it is', async (_, content, cause) => {
  const file = fileOf(content);
  await expect(readDecisions(file)).rejects.toThrow(file);
  await expect(writeDecision(file, added)).rejects.toThrow(cause);
  expect(readFileSync(file, 'utf8')).toBe(content);
});
