import { parseHtmlListing } from './htmlListing';

const PAGE = 'https://results.example/ci%20logs/';
const modified = Date.UTC(2026, 2, 4, 5, 6);
const page = (title: string, body: string) => `<html><head><title>${title}</title></head><body>${body}</body></html>`;

const NGINX = page(
  'Index of /ci logs/',
  `<h1>Index of /ci logs/</h1><hr><pre><a href="../">../</a>
<a href="job/">job/</a>                 04-Mar-2026 05:06       -
<a href="a%3Ab.json">a:b.js..&gt;</a>   04-Mar-2026 05:06     120
<a href="big.json">big.json</a>         04-Mar-2026 05:06     12M
</pre><hr>`
);

const apacheRow = (href: string, size: string) =>
  `<tr><td><a href="${href}"><img src="/icons/text.gif" alt="[TXT]"></a></td><td><a href="${href}">name</a></td>` +
  `<td align="right">2026-03-04 05:06  </td><td align="right">${size}</td><td>&nbsp;</td></tr>`;
const APACHE = page(
  'Index of /ci logs',
  `<table><tr><th><a href="?C=N;O=D">Name</a></th></tr><tr><td><a href="/">Parent Directory</a></td></tr>
${apacheRow('job/', '  - ')}${apacheRow('./a:b.json', '120 ')}${apacheRow('big.json', ' 12M')}</table>
<address>Apache Server at <a href="mailto:admin@results.example">results.example</a></address>`
);

const caddyRow = (href: string, size: string) =>
  `<tr class="file"><td></td><td><a href="./${href}"><svg><title>icon</title></svg><span>name</span></a></td>` +
  `${size}<td><time datetime="2026-03-04T05:06:00Z">03/04/2026</time></td></tr>`;
const CADDY = page(
  '/ci logs/',
  `<a href="../">/</a><a href="">ci logs</a><a href="?sort=size&order=asc">Size</a><a href="javascript:grid()">Grid</a>
<table>${caddyRow('job/', '<td>&mdash;</td>')}${caddyRow('a:b.json', '<td data-size="120">120 B</td>')}
${caddyRow('big.json', '<td>12 MiB</td>')}</table><a href="https://caddyserver.com/docs">Caddy</a>`
);

const PYTHON = page(
  'Directory listing for /ci logs/',
  '<ul><li><a href="job/">job@</a></li><li><a href="a%3Ab.json">a:b.json</a></li></ul>'
);

it.each(Object.entries({ NGINX, APACHE, CADDY }))(
  'reads the style of %s, with sizes only where exact',
  (_server, html) => {
    expect(parseHtmlListing(html, PAGE)).toEqual({
      folders: ['job'],
      files: [
        { name: 'a:b.json', size: 120, modified },
        { name: 'big.json', modified },
      ],
    });
  }
);

it.each([
  ["Python's http.server", PYTHON],
  ["Go's file server", '<pre>\n<a href="job/">job/</a>\n<a href="./a:b.json">a:b.json</a>\n</pre>'],
  ['absolute links', `<a href="/ci%20logs/job/">job</a><a href="${PAGE}a%3ab.json">a:b.json</a>`],
])('reads names alone from %s', (_server, html) => {
  expect(parseHtmlListing(html, PAGE)).toEqual({ folders: ['job'], files: [{ name: 'a:b.json' }] });
});

it('reads relative links when the address of the page is unknown', () => {
  expect(parseHtmlListing(NGINX, 'Nightly results/')?.folders).toEqual(['job']);
});

it.each(['..', '%2e%2e/', 'a%2Fb', 'a/b', '#top', '/other/a', '//elsewhere.example/ci%20logs/a', 'http://[', '.'])(
  'does not take a link to %s for a child',
  (href) => {
    expect(parseHtmlListing(page('Index of /', `<a href="${href}">x</a>`), PAGE)).toEqual({ folders: [], files: [] });
  }
);

it.each(['<pre>\n</pre>', '<a href="../">../</a>', page('Index of /', '')])('reads %j as an empty folder', (html) => {
  expect(parseHtmlListing(html, PAGE)).toEqual({ folders: [], files: [] });
});

it.each([
  '',
  'Service unavailable',
  '{"error": "no"}',
  page('502 Bad Gateway', '<h1>502</h1>'),
  page('Sign in', '<a href="reset.html">Forgot your password?</a>'),
  page('App', '<div id="root"></div>'),
])('does not take %j for a listing', (html) => {
  expect(parseHtmlListing(html, PAGE)).toBeUndefined();
});

it.each(Object.entries({ NGINX, APACHE, CADDY, PYTHON }))(
  'reads a cut page of %s whole or not at all',
  (_server, html) => {
    const whole = parseHtmlListing(html, PAGE);
    for (let length = 0; length < html.length; length++) {
      expect(parseHtmlListing(html.slice(0, length), PAGE) ?? whole).toEqual(whole);
    }
  }
);
