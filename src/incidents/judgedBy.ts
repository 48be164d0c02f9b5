/** The settings that decide what is found. An index publishes them, so that a reader can tell whether its own agree. */
import { FINDINGS_VERSION, type JobFindings } from '../model/finding';
import { fingerprint } from '../model/fingerprint';
import { compileWatches, WATCH_EVERYTHING, type Watch } from '../model/watches';
import type { Engine, QueryContext } from '../series/engine';

export function judgedBy({ settings, watches, namer }: Engine): JobFindings['judgedBy'] {
  const { aliases, slos, detection, excludedRuns, accepted, splitBy, runUrl, repoUrl } = settings;
  const own = { aliases, slos, detection, excludedRuns, accepted, splitBy, runUrl, repoUrl };
  return { ...own, namingRules: namer.fingerprint, watches: watches.all };
}

/** Stored findings hold for engines with the same key. */
export const findingsKey = (engine: Engine) => fingerprint([FINDINGS_VERSION, judgedBy(engine)]);

const areEqual = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function differingSettings(engine: Engine, published: JobFindings['judgedBy']): string[] {
  return Object.entries(judgedBy(engine)).flatMap(([key, value]) => (areEqual(value, published[key]) ? [] : key));
}

/** A panel has no watches of its own, so it takes the index's. Any other difference is the reader's choice, and is told. */
export async function withPublishedWatches(engine: Engine, jobs: string[], context: QueryContext): Promise<Engine> {
  const published = await engine.results.judgedBy?.(jobs, context);
  if (!published) {
    return engine;
  }
  const hasOwn = !areEqual(engine.watches.all, [WATCH_EVERYTHING]);
  const informed = hasOwn ? engine : { ...engine, watches: compileWatches(published.watches as Watch[]) };
  // The addresses of links are stored with the findings, but decide no verdict.
  const differing = differingSettings(informed, published).filter((key) => key !== 'runUrl' && key !== 'repoUrl');
  if (differing.length > 0) {
    context.warn({
      code: 'other-settings',
      message: `The index was judged with other settings than these: ${differing.join(', ')}. Its alerts may differ from this answer.`,
    });
  }
  return informed;
}
