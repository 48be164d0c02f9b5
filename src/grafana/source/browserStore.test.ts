import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { browserStore } from './browserStore';

afterEach(() => jest.restoreAllMocks());

test('a value outlives the page that stored it', async () => {
  await browserStore('lasting', 800).set('key', { name: 'etcd' }, 10);
  expect(await browserStore('lasting', 800).get('key')).toEqual({ name: 'etcd' });
});

test('the bound holds, and what was used longest ago goes first', async () => {
  let now = 0;
  jest.spyOn(Date, 'now').mockImplementation(() => now++);
  const store = browserStore('bounded', 800);
  for (let index = 0; index < 40; index++) {
    await store.set(`key ${index}`, index, 50);
    await store.get('key 0');
    expect(await (await openDB('bounded')).count('values')).toBeLessThanOrEqual(800 / 50);
  }
  expect(await Promise.all(['key 0', 'key 1', 'key 39'].map(store.get))).toEqual([0, undefined, 39]);
});

test('one huge value does not push out the rest', async () => {
  const store = browserStore('huge', 800);
  await store.set('small', 1, 10);
  await store.set('huge', 2, 790);
  expect(await Promise.all(['small', 'huge'].map(store.get))).toEqual([1, undefined]);
});

test('a database of another shape is an empty store', async () => {
  await openDB('damaged', 2, { upgrade: (db) => db.createObjectStore('other') });
  const store = browserStore('damaged', 800);
  await store.set('key', 1, 10);
  expect(await store.get('key')).toBeUndefined();
});

test('a browser that refuses IndexedDB has an empty store', async () => {
  jest.spyOn(indexedDB, 'open').mockImplementation(() => {
    throw new DOMException('Denied', 'SecurityError');
  });
  const store = browserStore('refused', 800);
  await store.set('key', 1, 10);
  expect(await store.get('key')).toBeUndefined();
});

test('what the first release stored is discarded, and the store works on', async () => {
  const old = await openDB('released', 1, {
    upgrade: (db) => ['values', 'usage'].map((name) => db.createObjectStore(name)),
  });
  await old.put('values', 'from another source', 'key');
  old.close();
  const store = browserStore('released', 800);
  await store.set('other', 1, 10);
  expect(await Promise.all(['key', 'other'].map(store.get))).toEqual([undefined, 1]);
});
