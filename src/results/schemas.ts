/** The model's shapes, for checking what comes back from an index or from the browser's cache. */
import * as z from 'zod';
import type { Labels } from '../model/labels';
import type { Warning, WarningCode } from '../model/problems';
import { RUN_RESULTS, type Run } from '../model/run';
import type { Table } from '../model/table';

const isText = (value: unknown) => typeof value === 'string';

// Not `z.record`, which copies the object and drops a label named `__proto__`.
export const labelsSchema = z.custom<Labels>(
  (given) => typeof given === 'object' && given !== null && Object.values(given).every(isText)
);

export const quantitySchema = z.object({
  stat: z.string(),
  unit: z.string(),
  better: z.enum(['lower', 'higher']).optional(),
});

export const warningSchema: z.ZodType<Warning> = z.object({
  code: z.custom<WarningCode>(isText).optional(),
  message: z.string(),
  run: z.string().optional(),
  file: z.string().optional(),
  transient: z.boolean().optional(),
  undelivered: z.boolean().optional(),
});

export const runSchema = z.object({
  job: z.string(),
  id: z.string(),
  start: z.number(),
  end: z.number().optional(),
  result: z.enum(RUN_RESULTS),
  commit: z.string().optional(),
  repo: z.string().optional(),
  version: z.string().optional(),
  link: z
    .string()
    .regex(/^https?:\/\//)
    .optional(),
  metadata: labelsSchema,
  metrics: z.array(z.string()),
  revision: z.string(),
  files: z.array(z.string()).optional(),
  edition: z.string().optional(),
  final: z.boolean().optional(),
}) satisfies z.ZodType<Run>;

const texts = z.custom<string[]>((given) => Array.isArray(given) && given.every(isText));
const numbers = z.custom<Float64Array>((given) => Object.prototype.toString.call(given) === '[object Float64Array]');

export const tableSchema: z.ZodType<Table> = z
  .object({
    rowCount: z.int(),
    labels: z.array(z.object({ name: z.string(), values: texts })),
    columns: z.array(quantitySchema.extend({ labels: labelsSchema, values: numbers })),
  })
  .refine(({ rowCount, labels, columns }) => [...labels, ...columns].every(({ values }) => values.length === rowCount));
