/** Serves a directory with listings in the style of nginx's autoindex. */
import { readFile } from 'node:fs/promises';
import { childrenOf, findFile, ServedFile } from './servedFiles';
import { htmlAnswer, startTestServer, TestServer } from './testServer';

export interface WebServerOptions {
  root: string;
  /** False answers 403 for folders, as a server without autoindex does. */
  listing?: boolean;
  /** `user:password`, to demand basic authentication. */
  login?: string;
}

export function startWebServer({ root, listing = true, login }: WebServerOptions): Promise<TestServer> {
  return startTestServer(async ({ pathname }, request) => {
    if (login && request.headers.authorization !== `Basic ${Buffer.from(login).toString('base64')}`) {
      return htmlAnswer('<h1>401 Authorization Required</h1>', 401);
    }
    const file = findFile(root, decodeURIComponent(pathname));
    if (!file) {
      return htmlAnswer('<h1>404 Not Found</h1>', 404);
    }
    if (!file.stats.isDirectory()) {
      return { headers: { 'content-type': 'application/octet-stream' }, body: await readFile(file.path) };
    }
    if (!pathname.endsWith('/')) {
      return { status: 301, headers: { location: `${pathname}/` } };
    }
    return listing
      ? htmlAnswer(listingPage(file.name, childrenOf(root, file.name)))
      : htmlAnswer('<h1>403 Forbidden</h1>', 403);
  });
}

function listingPage(folder: string, children: ServedFile[]): string {
  const head = `<head><title>Index of ${escapeHtml(folder)}</title></head>`;
  return `<html>${head}<body><pre><a href="../">../</a>\n${children.map(row).join('')}</pre></body></html>\n`;
}

function row({ name, stats }: ServedFile): string {
  const slash = stats.isDirectory() ? '/' : '';
  const [, day, month, year, time] = stats.mtime.toUTCString().split(' ');
  const link = `<a href="${encodeURIComponent(name)}${slash}">${escapeHtml(name)}${slash}</a>`;
  return `${link}  ${day}-${month}-${year} ${time.slice(0, 5)}  ${slash ? '-' : stats.size}\n`;
}

function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
