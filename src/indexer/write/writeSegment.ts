import { FORMAT_VERSION, type MetricEntry, type Segment } from '../../results/index/format';
import type { Member } from '../compare/members';
import type { Indexing } from '../indexing';
import { isOutdated } from '../list/sourceRuns';
import { unsettled } from '../list/storedJob';
import { saveRunsFile } from '../runsFile';
import { planMetric, type Origin } from './planMetric';
import { writeMetric } from './writeMetric';

/** Works metric by metric, so that memory holds one metric of one segment however long the history is. */
export async function writeSegment(indexing: Indexing, members: Member[]): Promise<Segment> {
  const { folder, pruned, namer, source, warn } = indexing;
  const origins: Origin[] = [];
  for (const from of new Set(members.flatMap(({ had }) => had?.segment ?? []))) {
    const segment = await from.load();
    const moved = segment.runs.map(({ id }) =>
      members.findIndex(({ had }) => had?.segment === from && had.run.id === id)
    );
    origins.push({ segment, moved });
  }

  const metrics: MetricEntry[] = [];
  for (const name of [...new Set(members.flatMap(({ run }) => run.metrics))].sort()) {
    metrics.push(await writeMetric(indexing, planMetric(indexing, origins, members, name)));
  }

  const warnings = members.flatMap((member) => member.warnings);
  const read = new Set(members.flatMap(({ run, given }) => (given ? run.id : [])));
  [...warnings, ...metrics.flatMap((entry) => entry.warnings)]
    .filter(({ run = '', transient }) => transient || read.has(run))
    .forEach((warning) => warn(warning));
  const segment: Segment = {
    version: FORMAT_VERSION,
    naming: namer.fingerprint,
    rules: namer.rules.length > 0 ? namer.rules : undefined,
    reader: source?.reader ?? origins.at(0)?.segment.reader,
    // The segment names one reader, so a run that another has read says by itself that it is due.
    runs: members.map(({ run, had, given }) =>
      had && !given && isOutdated(had.segment, source) ? unsettled(run) : run
    ),
    outlived: members.flatMap(({ run, outlived }) => (outlived ? run.id : [])),
    warnings,
    metrics,
  };
  return saveRunsFile(folder, segment, pruned);
}
