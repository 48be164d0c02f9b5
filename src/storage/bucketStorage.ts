/** What GCS and S3 have in common: flat keys, shown as folders by listing a prefix, page by page. */
import { checkEntryCount } from './failures';
import { fetchFile, fetchListing } from './http';
import {
  addressOf,
  FileEntry,
  isChildName,
  joinPath,
  Listing,
  segmentsOf,
  Storage,
  StorageError,
  Transport,
  urlOf,
} from './storage';

/** Names here are whole keys, and prefixes end in a slash. */
export interface BucketPage {
  prefixes: string[];
  objects: FileEntry[];
  nextToken?: string;
}

export interface Bucket {
  address: string;
  /** The root folder, within the bucket. */
  path: string;
  /** That folder's URL, for downloads. */
  readUrl: string;
  pageUrl(prefix: string, token: string | undefined): string;
  /** Undefined unless the text is a whole page. */
  parsePage(text: string): BucketPage | undefined;
}

/** A page may be empty and still have a next one, but not for ever. */
const MAX_IDLE_PAGES = 1000;

export function bucketStorage(bucket: Bucket, transport: Transport): Storage {
  return {
    address: bucket.address,
    list: (folder, signal) => listFolder(bucket, transport, folder, signal),
    async read(file, signal) {
      const url = urlOf(bucket.readUrl, file);
      return fetchFile(transport, { url, subject: addressOf(bucket.address, file), signal });
    },
  };
}

/** Leaves out what is undefined. Spaces become `%20`, since not every server takes `+` for one when it checks a signature. */
export function queryString(parameters: Record<string, string | undefined>): string {
  return Object.entries(parameters)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
    .join('&');
}

async function listFolder(
  bucket: Bucket,
  transport: Transport,
  folder: string,
  signal?: AbortSignal
): Promise<Listing> {
  const subject = addressOf(bucket.address, folder);
  const prefix = [...segmentsOf(joinPath(bucket.path, folder)), ''].join('/');
  // By name, because some servers repeat entries from page to page.
  const folders = new Set<string>();
  const files = new Map<string, FileEntry>();
  const tokens = new Set<string | undefined>();
  let token: string | undefined;
  let idlePages = 0;
  do {
    tokens.add(token);
    const page = await fetchListing(
      transport,
      { url: bucket.pageUrl(prefix, token), subject, signal },
      bucket.parsePage
    );
    const before = folders.size + files.size;
    const children = childrenOf(prefix, page);
    children.folders.forEach((name) => folders.add(name));
    children.files.forEach((file) => files.set(file.name, file));
    checkEntryCount(subject, folders.size + files.size);
    idlePages = folders.size + files.size === before ? idlePages + 1 : 0;
    token = page.nextToken;
    if (token && (tokens.has(token) || idlePages > MAX_IDLE_PAGES)) {
      const cause = tokens.has(token) ? 'repeats a paging token' : 'keeps sending pages with nothing new';
      throw new StorageError('unavailable', `Could not list ${subject}: the server ${cause}.`);
    }
  } while (token);
  return { folders: [...folders], files: [...files.values()] };
}

/** Drops keys that name no child, such as the placeholder that consoles store for the folder itself. */
function childrenOf(prefix: string, { prefixes, objects }: BucketPage): Listing {
  const nameOf = (key: string) => (key.startsWith(prefix) ? key.slice(prefix.length) : '');
  return {
    folders: prefixes.map((key) => nameOf(key).replace(/\/$/, '')).filter(isChildName),
    files: objects.map((object) => ({ ...object, name: nameOf(object.name) })).filter(({ name }) => isChildName(name)),
  };
}
