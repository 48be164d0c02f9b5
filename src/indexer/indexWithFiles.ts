import { taggedJobs, type ConfigFiles } from '../node/readConfig';
import { readDecisions } from '../node/triageFile';
import type { Pass } from './pass';
import { writeIndex, type IndexOptions, type IndexSummary } from './writeIndex';

export interface FileOptions extends Pick<ConfigFiles, 'prowConfig'> {
  onlyTagged?: boolean;
  triage?: string;
}

/** `writeIndex` for the command and the library, which name the files that hold the tags and the decisions. */
export async function indexWithFiles(
  source: string,
  out: string,
  settings: Pass['settings'],
  { onlyTagged, prowConfig, triage, ...options }: IndexOptions & FileOptions
): Promise<IndexSummary> {
  const decisions = triage === undefined ? undefined : await readDecisions(triage);
  const tagged = onlyTagged ? await taggedJobs({ prowConfig }) : undefined;
  const summary = await writeIndex(source, out, settings, { ...options, tagged, decisions });
  if (triage !== undefined && !decisions) {
    const message = `There is no triage file ${triage}, so none was published.`;
    summary.warnings.push({ code: 'no-triage-file', message });
  }
  return summary;
}
