/** What Grafana stores for this plugin: the settings of a data source, and queries. */
import type { DataSourceJsonData } from '@grafana/data';
import type { DataQuery } from '@grafana/schema';
import * as z from 'zod';
import type { Query } from '../model/query';
import { settingsShape } from '../model/settings';
import { validate } from '../model/validate';

export const SOURCES = ['gcs', 's3', 'web', 'index', 'perfdash'] as const;
export type Source = (typeof SOURCES)[number];

/** Buckets are reached through plugin.json's routes; the other sources at the data source's own URL. */
export function isBucket(source: Source): boolean {
  return source === 'gcs' || source === 's3';
}

const optionsSchema = z.object({
  ...settingsShape,
  source: z.enum(SOURCES).default('gcs'),
  bucket: z
    .string()
    .regex(/^(\w[\w.-]*)?$/, 'Expected just the name of the bucket, such as kubernetes-ci-logs')
    .default(''),
  /** The folder that holds the jobs, within the bucket. */
  path: z.string().default(''),
  /** In place of Google's or Amazon's own server. */
  endpoint: z
    .string()
    .regex(/^(https?:\/\/\S*[^\s/])?$/, 'Expected an http:// or https:// address with no slash at its end')
    .default(''),
  /** A copy of the data source's URL, which Grafana keeps from the browser. It names the source in messages and caches. */
  address: z.string().default(''),
  /** Grafana's proxy reads this key too: `gce` makes it use the account of the machine that it runs on. */
  authenticationType: z.enum(['none', 'jwt', 'gce']).default('none'),
  clientEmail: z.string().default(''),
  tokenUri: z.string().default(''),
  /** The Prometheus data source that has live metrics and `perftrends serve`'s verdicts. */
  prometheusUid: z.string().default(''),
});

/** The data source's settings, checked and with their defaults. */
export type Options = z.output<typeof optionsSchema>;

export type SettingKey = keyof typeof settingsShape;

/** `jsonData` as it is stored. Provisioning can put anything in the shared settings. */
export type SavedOptions = DataSourceJsonData &
  Partial<Omit<Options, SettingKey> & Record<SettingKey, unknown>> & {
    /** Input that is not valid yet. It is kept for its author, while the last valid setting stays in force. */
    drafts?: Partial<Record<SettingKey, unknown>>;
    /** Text that was pasted and not yet added, by the label of its box. */
    pasted?: Record<string, string>;
  };

export interface SecureOptions {
  privateKey?: string;
}

export function readOptions(jsonData: object): Options {
  // A key left blank in a provisioning file arrives as null.
  const given = Object.fromEntries(Object.entries(jsonData).filter(([, value]) => value !== null));
  return validate(optionsSchema, given, "The data source's configuration");
}

/** What the settings lack to reach any results, as a sentence. Descheduler scores need none of it. */
export function missingSource(options: Options): string | undefined {
  if (isBucket(options.source) && options.bucket === '') {
    return "The data source has no bucket. Name one in the data source's settings.";
  }
  if (options.source === 'gcs' && options.authenticationType === 'jwt' && options.clientEmail === '') {
    return 'The data source has no service account key. Paste one in its settings, and press "Use this key".';
  }
  return undefined;
}

/** A query as a dashboard holds it: perhaps written by hand or by another release, so read it with `migrateQuery`. */
export type SavedQuery = DataQuery & Partial<Query>;
