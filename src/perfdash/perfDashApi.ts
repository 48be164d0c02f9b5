/** perf-dash's HTTP API, cached. It answers a name that it does not know with status 200 and no body. */
import * as z from 'zod';
import { parseJson } from '../formats/readArtifact';
import { messageOf, UserError } from '../model/problems';
import { MIB } from '../model/units';
import { validate } from '../model/validate';
import { Cache } from '../results/cache';
import { fetchBytes } from '../storage/http';
import { joinPath, type Transport } from '../storage/storage';

/** perf-dash itself reads its bucket every ten minutes. */
export const FRESH_MS = 5 * 60_000;

/** Counted as sent. It holds the largest reply that can be read, since every run of a chart asks for it in turn. */
const CACHE_BYTES = 160 * MIB;

const namesSchema = z.array(z.string()).default([]);

const chartSchema = z
  .object({
    /** The Prow job behind perf-dash's name for it. */
    job: z.string().default(''),
    builds: z.record(z.string(), z.array(z.unknown()).nullable()).nullable(),
  })
  .transform(({ job, builds }) => ({ job, builds: new Map(Object.entries(builds ?? {})) }))
  .prefault({ builds: null });
export type Chart = z.output<typeof chartSchema>;

const configSchema = z.object({
  storageURL: z.url({ protocol: /^https?$/ }),
  logsBucket: z.string(),
  logsPath: z.string(),
});

export interface PerfDashApi {
  /** Holds no secret. */
  address: string;
  jobs(signal?: AbortSignal): Promise<string[]>;
  /** As `Category/Name`. */
  chartNames(job: string, signal?: AbortSignal): Promise<string[]>;
  chart(job: string, name: string, signal?: AbortSignal): Promise<Chart>;
  /** The address under which each job's runs have their pages, where this perf-dash tells it. */
  runPages(signal?: AbortSignal): Promise<string | undefined>;
}

export function perfDashApi(baseUrl: string, transport: Transport): PerfDashApi {
  // People paste the address of a chart.
  const root = baseUrl.replace(/[?#].*/s, '').replace(/\/(index\.html)?$/, '');
  const address = root.replace(/\/\/[^/]*@/, '//');

  function endpoint<Schema extends z.ZodType>(path: string, schema: Schema) {
    const cache = new Cache<{ reply: z.output<Schema>; size: number }>({
      maxBytes: CACHE_BYTES,
      bytesOf: ({ size }) => size,
      lifeMs: FRESH_MS,
    });
    const subject = `The reply of ${address}/${path}`;
    return async (parameters: Record<string, string>, signal?: AbortSignal) => {
      const url = `${root}/${path}?${new URLSearchParams(parameters)}`.replace(/\?$/, '');
      const load = async (shared?: AbortSignal) => {
        const bytes = await fetchBytes(transport, url, shared);
        return { reply: validate(schema, jsonOf(bytes, subject), subject), size: bytes.length };
      };
      return (await cache.get(url, load, signal)).reply;
    };
  }

  const jobNames = endpoint('jobnames', z.array(z.string()));
  const categoryNames = endpoint('metriccategorynames', namesSchema);
  const metricNames = endpoint('metricnames', namesSchema);
  const buildsData = endpoint('buildsdata', chartSchema);
  const config = endpoint('config', configSchema);

  // Links are a convenience, so a perf-dash that will not tell them is remembered as having none.
  const pages = new Cache<{ url?: string }>({ maxBytes: 1024, bytesOf: () => 1, lifeMs: FRESH_MS });
  async function loadPages(signal?: AbortSignal) {
    const known = await config({}, signal).catch(() => signal?.throwIfAborted());
    return known ? { url: joinPath(known.storageURL, known.logsBucket, known.logsPath) } : {};
  }

  return {
    address,
    jobs: (signal) => jobNames({}, signal),
    async chartNames(jobname, signal) {
      const namesIn = async (category: string) =>
        (await metricNames({ jobname, metriccategoryname: category }, signal)).map((name) => `${category}/${name}`);
      return (await Promise.all((await categoryNames({ jobname }, signal)).map(namesIn))).flat();
    },
    chart(jobname, name, signal) {
      const [metriccategoryname, ...rest] = name.split('/');
      return buildsData({ jobname, metriccategoryname, metricname: rest.join('/') }, signal);
    },
    runPages: async (signal) => (await pages.get('pages', loadPages, signal)).url,
  };
}

function jsonOf(bytes: Uint8Array, subject: string): unknown {
  try {
    return bytes.length === 0 ? undefined : parseJson(bytes);
  } catch (error) {
    throw new UserError(`${subject} cannot be read. ${messageOf(error)}`);
  }
}
