import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Report } from '../answers/report';
import { messageOf, UserError } from '../model/problems';
import { toMarkdown } from '../report/markdown';

/** The file's extension chooses the format. The charting library is loaded only for HTML. */
export async function writeReport(file: string, report: Report): Promise<void> {
  const text = /\.html?$/i.test(file) ? (await import('../report/html')).toHtml(report) : toMarkdown(report);
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
  } catch (error) {
    throw new UserError(`Cannot write the report ${file}: ${messageOf(error)}`);
  }
}
