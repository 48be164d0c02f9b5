/** What the engine tells of a history, from Track to Decide, with the default settings and no files. */
import { conclude } from '../../../src/incidents/assess';
import type { Member } from '../../../src/incidents/incident';
import { trackSeries } from '../../../src/incidents/track/track';
import { configSchema } from '../../../src/model/config';
import { FINDINGS_VERSION, type JobFindings } from '../../../src/model/finding';
import type { Run } from '../../../src/model/run';
import { WATCH_EVERYTHING } from '../../../src/model/watches';
import { withoutBrokenValues } from '../../../src/series/brokenValues';
import type { History } from './histories';

const settings = configSchema.parse({});

/** A run's id is its position, and a series has its name as the label `Name`. */
export function replay({ name: job, starts, series }: History): Member[] {
  const runs = starts.map((start, position): Run => ({
    job,
    id: String(position),
    start,
    result: 'success',
    metadata: {},
    metrics: ['History'],
    revision: '',
  }));
  const context = { settings, detection: {}, jobRuns: runs, sloOf: () => undefined };
  const shared = {
    job,
    sourceJobs: [job],
    metric: 'History',
    stat: 'value',
    unit: 'ms',
    better: 'lower' as const,
    runs,
  };
  const found = [...series].flatMap(([Name, values]) => {
    const measured = withoutBrokenValues({ ...shared, labels: { Name }, values });
    return trackSeries({ ...measured, watch: WATCH_EVERYTHING }, context, []);
  });
  const findings: JobFindings = {
    version: FINDINGS_VERSION,
    job,
    sourceJobs: [job],
    judgedBy: {},
    found,
    unjudged: [],
    counts: { selected: series.size, judged: series.size, watched: series.size },
    acceptedRuns: {},
  };
  return conclude([findings], [], settings).members;
}
