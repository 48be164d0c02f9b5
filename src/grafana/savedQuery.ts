import type { DataQuery } from '@grafana/schema';
import type { Query } from '../model/query';

/** A query as a dashboard holds it: perhaps written by hand or by another release, so read it with `migrateQuery`. */
export type SavedQuery = DataQuery & Partial<Query>;
