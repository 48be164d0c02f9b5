/** Reading the parts of a listing that every kind of server spells alike. */
import * as z from 'zod';
import { FileEntry } from './storage';

/** Keeps a size only if it is a plain count of bytes, and a time only if it is one. */
export function fileEntry(name: string, size: string | number | undefined, time: string | undefined): FileEntry {
  const modified = Date.parse(time ?? '');
  return {
    name,
    ...(/^\d+$/.test(String(size)) && { size: Number(size) }),
    ...(!Number.isNaN(modified) && { modified }),
  };
}

/** Undefined for text that is cut short, is not JSON, or has another shape. */
export function parseJsonListing<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Text that is not valid percent-encoded UTF-8 stands for itself. */
export function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
