import type { Response } from 'express';

/** An answer to a request, as plain data: a redirect, or a text that is plain unless it has a `type`. */
export type Page = { url: string } | { status?: number; type?: 'json' | 'html'; text: string };

export function send(response: Response, page: Page): void {
  if ('url' in page) {
    response.redirect(page.url);
  } else {
    const { status = 200, type, text } = page;
    response
      .status(status)
      .set('Cache-Control', 'no-store')
      .type(type ?? 'text')
      .send(type ? text : `${text}\n`);
  }
}
