/**
 * The made-up commits that the demo's runs tested. Their ids are worked out as git does it, so that writing the runs
 * needs no git, and a repository that is written later has those very commits.
 */
import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { groups } from 'd3-array';
import { OLDER_REGRESSION_AGE, RUNS } from './plot';

type Edit = [title: string, path: string, declaration: string];

/** Each is of one function. No word of its title says what it does to performance. */
const CULPRIT: Edit = [
  'Stop sharing objects with callers',
  'pkg/cacher/filter.go',
  'filterByNamespace(items []Object)',
];
const OTHERS: Edit[] = [
  ['Reword an error', 'pkg/auth/authorize.go', '(a *Authorizer) Authorize(request Request)'],
  ['Show the namespace when listing pods', 'cmd/client/get.go', 'printTable(rows []Row)'],
  ['Check a flag earlier', 'cmd/server/options.go', '(o *Options) Validate()'],
  ['Rename a field', 'pkg/etcd/store.go', '(s *Store) Create(object Object)'],
  ['Log the user agent', 'pkg/server/handler.go', '(h *Handler) ServeHTTP(request Request)'],
  ['Drop a feature gate', 'pkg/admission/chain.go', '(c *Chain) Admit(object Object)'],
];

const FIRST_SECOND = Date.parse('2026-01-01T00:00:00Z') / 1000;

const objects = new Map<string, Buffer>();

function store(type: 'blob' | 'tree' | 'commit', content: Buffer | string): string {
  const object = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]);
  const id = createHash('sha1').update(object).digest('hex');
  objects.set(id, object);
  return id;
}

function storeTree(files: Array<[path: string[], blob: string]>): string {
  const entries = groups(files, ([[name]]) => name).sort(([a], [b]) => (a < b ? -1 : 1));
  const lines = entries.flatMap(([name, inside]) => {
    const isFile = inside[0][0].length === 1;
    const id = isFile ? inside[0][1] : storeTree(inside.map(([path, blob]) => [path.slice(1), blob]));
    return [Buffer.from(`${isFile ? 100644 : 40000} ${name}\0`), Buffer.from(id, 'hex')];
  });
  return store('tree', Buffer.concat(lines));
}

function makeHistory(): string[] {
  const blobs = new Map<string, string>();
  let [head, count] = ['', 0];
  const edit = ([, path, declaration]: Edit) =>
    blobs.set(path, store('blob', `package ${path.split('/')[1]}\n\nfunc ${declaration} {\n\tstep(${count})\n}\n`));
  [CULPRIT, ...OTHERS].forEach(edit);
  return Array.from({ length: RUNS }, (_, index) => {
    const isBusyDay = RUNS - 1 - index === OLDER_REGRESSION_AGE;
    for (const change of isBusyDay ? OTHERS.toSpliced(4, 0, CULPRIT) : [OTHERS[index % OTHERS.length]]) {
      count++;
      edit(change);
      const tree = storeTree([...blobs].map(([path, blob]) => [path.split('/'), blob]));
      const signature = `Demo <demo@example.com> ${FIRST_SECOND + 3600 * count} +0000`;
      const header = [`tree ${tree}`, head && `parent ${head}`, `author ${signature}`, `committer ${signature}`];
      head = store('commit', `${header.filter(Boolean).join('\n')}\n\n${change[0]}\n`);
    }
    return head;
  });
}

/** One for each run, oldest first. */
export const TESTED_COMMITS = makeHistory();

/** A bare repository. */
export async function writeDemoRepository(dir: string): Promise<void> {
  await mkdir(join(dir, 'refs/heads'), { recursive: true });
  for (const [id, object] of objects) {
    await mkdir(join(dir, 'objects', id.slice(0, 2)), { recursive: true });
    await writeFile(join(dir, 'objects', id.slice(0, 2), id.slice(2)), deflateSync(object));
  }
  await writeFile(join(dir, 'refs/heads/demo'), `${TESTED_COMMITS.at(-1)}\n`);
  await writeFile(join(dir, 'HEAD'), 'ref: refs/heads/demo\n');
}
