/** Directory listings in HTML have no standard. What servers share is a link to each child, then its details. */
import { Parser } from 'htmlparser2';
import { fileEntry, percentDecode } from './entries';
import { FileEntry, isChildName, Listing } from './storage';

interface Link {
  href: string;
  label: string;
  /** The text that follows on its row. */
  details: string;
  /** Caddy's machine-readable details. */
  datetime?: string;
  size?: string;
}

interface Page {
  title: string;
  links: Link[];
  hasText: boolean;
  /** The tags that the page itself opens and closes. */
  opened: Set<string>;
  closed: Set<string>;
}

const LISTING_TITLE = /^(index of|directory listing|listing directory|files within)\b|^\/|\/$/i;
/** `25-Dec-2026 13:09` (nginx) or `2026-12-25 13:09` (Apache), and then a size, which may be rounded: `1.2K`. */
const DETAILS = /^\s*(\d\d-[a-z]{3}-\d{4}|\d{4}-\d\d-\d\d) (\d\d:\d\d(?::\d\d)?)\s+(\S+)(\s[KMGT]i?B)?/i;
const STAND_IN_ORIGIN = 'http://listing.invalid';

/** Undefined for a page that is cut short, or is something else, such as an error or a sign-in page. */
export function parseHtmlListing(html: string, pageUrl: string): Listing | undefined {
  const page = readPage(html);
  const base = new URL(/^https?:/i.test(pageUrl) ? pageUrl : '/root/', STAND_IN_ORIGIN);
  const folders = new Set<string>();
  const files = new Map<string, FileEntry>();
  let namesItsLinks = false;
  for (const link of page.links) {
    const child = childAt(link.href, base);
    if (child?.isFolder) {
      folders.add(child.name);
    } else if (child && files.get(child.name)?.modified === undefined) {
      files.set(child.name, describeFile(child.name, link));
    }
    namesItsLinks ||= link.label.trim().replace(/\/$/, '') === (child?.name ?? '..');
  }
  const isBareList = !page.hasText && (page.closed.has('pre') || page.closed.has('ul'));
  const isListing = LISTING_TITLE.test(page.title.trim()) || namesItsLinks || isBareList;
  return isListing && !isCutShort(page) ? { folders: [...folders], files: [...files.values()] } : undefined;
}

function isCutShort({ opened, closed }: Page): boolean {
  const outermost = ['body', 'html', 'table', 'pre', 'ul'].find((tag) => opened.has(tag));
  return outermost !== undefined && !closed.has(outermost) && !closed.has('html');
}

/** Undefined for links to anything but a direct child: the parent, another order, another site. */
function childAt(href: string, base: URL): { name: string; isFolder: boolean } | undefined {
  if (!URL.canParse(href, base)) {
    return undefined;
  }
  const target = new URL(href, base);
  const isFolder = target.pathname.endsWith('/');
  const path = isFolder ? target.pathname.slice(0, -1) : target.pathname;
  const nameStart = path.lastIndexOf('/') + 1;
  const name = percentDecode(path.slice(nameStart));
  const inFolder =
    target.origin === base.origin && percentDecode(path.slice(0, nameStart)) === percentDecode(base.pathname);
  return inFolder && isChildName(name) ? { name, isFolder } : undefined;
}

/** A time with no zone is taken as UTC, which is nginx's default. */
function describeFile(name: string, link: Link): FileEntry {
  const [, day, time, size, unit] = DETAILS.exec(link.details) ?? [];
  const shownTime = day && `${day.replaceAll('-', /^\d{4}/.test(day) ? '/' : ' ')} ${time} GMT`;
  return fileEntry(name, link.size ?? (unit ? undefined : size), link.datetime ?? shownTime);
}

function readPage(html: string): Page {
  const page: Page = { title: '', links: [], hasText: false, opened: new Set(), closed: new Set() };
  let link: Link | undefined;
  let inside: 'title' | 'a' | undefined;
  const parser = new Parser({
    onopentag(tag, attributes) {
      // Icons in SVG have titles too.
      if (tag === 'title' && !page.opened.has(tag)) {
        inside = tag;
      } else if (tag === 'a' && attributes.href !== undefined) {
        inside = tag;
        link = { href: attributes.href, label: '', details: '' };
        page.links.push(link);
      } else if (tag === 'tr' || tag === 'li') {
        link = undefined;
      } else if (link) {
        link.details += ' ';
        link.datetime ??= attributes.datetime?.trim();
        link.size ??= attributes['data-size'] ?? attributes['data-order'];
      }
      page.opened.add(tag);
    },
    ontext(text) {
      page.hasText ||= text.trim() !== '';
      if (inside === 'title') {
        page.title += text;
      } else if (link) {
        link[inside === 'a' ? 'label' : 'details'] += text;
      }
    },
    onclosetag(tag, implied) {
      if (tag === inside) {
        inside = undefined;
      }
      if (!implied) {
        page.closed.add(tag);
      }
    },
  });
  parser.end(html);
  return page;
}
