import type { Query } from '../../model/query';

export function missingJob({ jobs }: Query): string | undefined {
  return jobs.length === 0 ? 'Choose a job.' : undefined;
}

export function missingJobOrMetric(query: Query): string | undefined {
  return missingJob(query) ?? (query.metrics.length === 0 ? 'Choose a metric.' : undefined);
}
