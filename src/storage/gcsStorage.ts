import * as z from 'zod';
import { BucketPage, bucketStorage, queryString } from './bucketStorage';
import { fileEntry, parseJsonListing } from './entries';
import { Storage, Transport } from './storage';

export interface GcsLocation {
  /** `ENDPOINT/storage/v1/b/BUCKET/o`, the JSON API. */
  listUrl: string;
  /** `ENDPOINT/BUCKET/PATH`, the XML API, whose paths need no `%2F`. */
  readUrl: string;
  path: string;
  address: string;
}

const FIELDS = 'kind,nextPageToken,prefixes,items(name,size,updated)';

const object = z.object({
  name: z.string(),
  size: z.union([z.string(), z.number()]).optional(),
  updated: z.string().optional(),
});

/** Empty arrays are left out, so `kind` is all that tells an empty folder from some other JSON. */
const page = z
  .object({
    kind: z.literal('storage#objects').optional(),
    prefixes: z.array(z.string()).nullish(),
    items: z.array(object).nullish(),
    nextPageToken: z.string().nullish(),
  })
  .refine((fields) => Object.keys(fields).length > 0);

export function gcsStorage({ listUrl, ...location }: GcsLocation, transport: Transport): Storage {
  const pageUrl = (prefix: string, pageToken: string | undefined) =>
    `${listUrl}?${queryString({ prefix, delimiter: '/', maxResults: '1000', fields: FIELDS, pageToken })}`;
  return bucketStorage({ ...location, pageUrl, parsePage }, transport);
}

function parsePage(text: string): BucketPage | undefined {
  const reply = parseJsonListing(page, text);
  return (
    reply && {
      prefixes: reply.prefixes ?? [],
      objects: (reply.items ?? []).map(({ name, size, updated }) => fileEntry(name, size, updated)),
      nextToken: reply.nextPageToken ?? undefined,
    }
  );
}
