import * as z from 'zod';
import { fileEntry, parseJsonListing } from './entries';
import { checkEntryCount } from './failures';
import { parseHtmlListing } from './htmlListing';
import { fetchFile, fetchListing } from './http';
import { addressOf, isChildName, Listing, Storage, StorageError, Transport, urlOf } from './storage';

export interface WebLocation {
  /** Where requests for the root go. It may be a proxy's path. */
  url: string;
  /** The root as the server itself knows it. */
  address: string;
}

/** A web server's directory listings. Reading never lists, so an index can be read where listing is turned off. */
export function webStorage({ url, address }: WebLocation, transport: Transport): Storage {
  return {
    address,
    async list(folder, signal) {
      const subject = addressOf(address, folder);
      // Without the slash a server redirects, and the browser would follow that out of Grafana's proxy.
      const request = { url: `${urlOf(url, folder)}/`, subject, signal };
      const pageUrl = `${urlOf(address, folder)}/`;
      try {
        const listing = await fetchListing(transport, request, (text) =>
          /^\s*\[/.test(text) ? parseNginxJson(text) : parseHtmlListing(text, pageUrl)
        );
        checkEntryCount(subject, listing.folders.length + listing.files.length);
        return listing;
      } catch (error) {
        // A missing root is a wrong address, like a missing bucket.
        if (folder !== '' && error instanceof StorageError && error.fault === 'missing') {
          return { folders: [], files: [] };
        }
        throw error;
      }
    },
    async read(file, signal) {
      return fetchFile(transport, { url: urlOf(url, file), subject: addressOf(address, file), signal });
    },
  };
}

const nginxEntries = z.array(
  z.object({ name: z.string(), type: z.string(), size: z.number().optional(), mtime: z.string().optional() })
);

function parseNginxJson(text: string): Listing | undefined {
  const entries = parseJsonListing(nginxEntries, text)?.filter(({ name }) => isChildName(name));
  return (
    entries && {
      folders: entries.filter(({ type }) => type === 'directory').map(({ name }) => name),
      files: entries.filter(({ type }) => type === 'file').map(({ name, size, mtime }) => fileEntry(name, size, mtime)),
    }
  );
}
