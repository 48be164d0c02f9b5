/**
 * Summaries and the fleet's files: gzipped lines of JSON, of which a reader parses only those that it needs. They are
 * caches, so one that is missing, damaged or of another version is simply not there.
 */
import * as z from 'zod';
import { unpack } from '../../formats/decode';
import { FORMAT_VERSION, safeName } from './format';
import { digestOf } from './indexFiles';

export const DECISIONS_FILE = 'decisions.json';
export const SUMMARIES_FOLDER = 'summaries';

export const summaryPath = (job: string) => `${SUMMARIES_FOLDER}/${safeName(job)}.jsonl.gz`;

/** One for each shard, so that none overwrites another's where they publish to one bucket. */
export const fleetPath = (shard = 0, shards = 1) => `fleet/${shard}-of-${shards}.jsonl.gz`;

const common = { version: z.literal(FORMAT_VERSION), digest: z.string() };

/** Its lines are the job's verdicts, and then the newest values of its series. */
export const summaryHeaderSchema = z.object({
  ...common,
  /** An alias, where it has one. */
  job: z.string(),
  /** The `findingsKey` that it holds for. */
  key: z.string(),
  /** The digest of each manifest that it was made from. */
  basis: z.array(z.tuple([z.string(), z.string()])),
  /** Present where it has candidates: `whole`, or the head of a clone that lacked some of them. */
  repository: z.string().optional(),
});
export type SummaryHeader = z.output<typeof summaryHeaderSchema>;

/** It has a line for each summary: that one's first, or an empty one where that is too long. */
export const fleetHeaderSchema = z.object({
  ...common,
  /** Under their names in the source. */
  jobs: z.array(z.string()),
  summaries: z.array(z.object({ job: z.string(), key: z.string(), digest: z.string() })),
});

export interface LinesFile<Header> {
  header: Header;
  /** Nothing where they do not fit the header's digest. */
  lines(): string[] | undefined;
}

/** Before gzip. */
export function encodeLines(header: object, lines: string[]): string {
  const body = lines.join('\n');
  const digest = digestOf(new TextEncoder().encode(body));
  return `${JSON.stringify({ version: FORMAT_VERSION, digest, ...header })}\n${body}`;
}

/** The bytes may be gzipped or not, since some hosts undo it. */
export function decodeLines<Header extends { digest: string }>(
  bytes: Uint8Array | undefined,
  schema: z.ZodType<Header>
): LinesFile<Header> | undefined {
  try {
    const whole = unpack(bytes ?? new Uint8Array());
    const end = whole.indexOf('\n'.charCodeAt(0));
    const [first, body] = [whole.subarray(0, end), whole.subarray(end + 1)];
    const header = schema.parse(JSON.parse(new TextDecoder().decode(first)));
    let lines: string[] | undefined;
    const read = () => (digestOf(body) === header.digest ? new TextDecoder().decode(body).split('\n') : undefined);
    return { header, lines: () => (lines ??= read()) };
  } catch {
    return undefined;
  }
}

/** JSON has no infinity, and limits and ratios do. */
export function toLine(data: unknown): string {
  return JSON.stringify(data, (_, value) =>
    typeof value === 'number' && !Number.isFinite(value) ? { $number: [String(value)] } : value
  );
}

/** Links are shown as links, so they must be web addresses. A label called `link` is only text. */
export function fromLine<T>(line: string): T {
  return JSON.parse(line, function (this: object, key, value) {
    if (key === 'link' && !/^https?:\/\//.test(value)) {
      return Object.values(this).every((sibling) => typeof sibling === 'string') ? value : undefined;
    }
    return Array.isArray(value?.$number) ? Number(value.$number[0]) : value;
  });
}
