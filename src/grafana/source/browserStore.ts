import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Store } from '../../results/store';

/** Raising it empties every browser's store. What version 1 holds may have come from another source than its key says. */
const STORE_VERSION = 2;

interface Usage {
  key: string;
  bytes: number;
  usedAt: number;
}

/** Usage is kept apart, so that marking or weighing a value does not copy it. */
interface Schema extends DBSchema {
  values: { key: string; value: unknown };
  usage: { key: string; value: Usage };
}

/** A store in IndexedDB that holds at most `maxBytes`, and forgets first what was used longest ago. */
export function browserStore(name: string, maxBytes: number): Store {
  // Trimming reads every usage record, so it makes room for many writes at once.
  const slack = maxBytes / 8;
  let room = 0;
  let opening: Promise<IDBPDatabase<Schema>> | undefined;

  async function attempt<T>(work: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    try {
      return await work(await (opening ??= open(name)));
    } catch {
      // Private windows, full disks and damaged profiles all leave a store that is merely empty.
      return undefined;
    }
  }

  return {
    get: (key) => attempt((db) => read(db, key)),
    set: (key, value, bytes) =>
      attempt(async (db) => {
        if (bytes > slack) {
          return;
        }
        room -= bytes;
        if (room < 0) {
          room = slack - bytes;
          await trim(db, maxBytes - slack);
        }
        await write(db, { key, bytes, usedAt: Date.now() }, value);
      }),
  };
}

async function open(name: string): Promise<IDBPDatabase<Schema>> {
  const db = await openDB<Schema>(name, STORE_VERSION, {
    upgrade(created) {
      [...created.objectStoreNames].forEach((store) => created.deleteObjectStore(store));
      created.createObjectStore('values');
      created.createObjectStore('usage', { keyPath: 'key' });
    },
    blocking: () => db.close(),
  });
  return db;
}

async function read(db: IDBPDatabase<Schema>, key: string): Promise<unknown> {
  const transaction = db.transaction(['values', 'usage'], 'readwrite', { durability: 'relaxed' });
  const usage = transaction.objectStore('usage');
  const [value] = await Promise.all([
    transaction.objectStore('values').get(key),
    usage.get(key).then((used) => used && usage.put({ ...used, usedAt: Date.now() })),
    transaction.done,
  ]);
  return value;
}

async function write(db: IDBPDatabase<Schema>, usage: Usage, value: unknown): Promise<void> {
  const transaction = db.transaction(['values', 'usage'], 'readwrite', { durability: 'relaxed' });
  await Promise.all([
    transaction.objectStore('values').put(value, usage.key),
    transaction.objectStore('usage').put(usage),
    transaction.done,
  ]);
}

async function trim(db: IDBPDatabase<Schema>, keepBytes: number): Promise<void> {
  const newestFirst = (await db.getAll('usage')).sort((a, b) => b.usedAt - a.usedAt);
  let total = 0;
  // Written so that a size that is not a number evicts too.
  const evicted = newestFirst.filter(({ bytes }) => !((total += bytes) <= keepBytes));
  const transaction = db.transaction(['values', 'usage'], 'readwrite');
  const stores = [transaction.objectStore('values'), transaction.objectStore('usage')];
  await Promise.all([...evicted.flatMap(({ key }) => stores.map((store) => store.delete(key))), transaction.done]);
}
