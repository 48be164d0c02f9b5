/** The pages that `serve` shows to people who have no Grafana: the same report as `perftrends report` writes. */
import { findIncidents } from '../answers/incidents';
import { queryOf } from '../answers/options';
import { UserError } from '../model/problems';
import { incidentsReport } from '../report/ofIncidents';
import type { Page } from './page';
import { indexEngine, type Setup } from './setup';

interface ReportRequest {
  setup: Setup;
  /** The query string, without its `?`. */
  search: string;
  /** An incident's, for its own page. */
  id?: string;
  isSourceUp: boolean;
}

/** Links are relative, so that they hold behind a proxy that adds a prefix. */
export async function showReport({ setup, search, id, isSourceUp }: ReportRequest): Promise<Page> {
  const engine = indexEngine(setup);
  const query = queryOf({ job: new URLSearchParams(search).getAll('job') });
  const root = id === undefined ? './report' : '../report';
  const view = {
    isAlone: id !== undefined,
    home: root,
    staleness: isSourceUp ? undefined : 'The last refresh could not read all of the source. The log of serve says why.',
    pageOf: (each: string) => `${root}/${encodeURIComponent(each)}`,
  };
  try {
    const report = await incidentsReport(engine, query, {}, await findIncidents(engine, query, {}, { id }), view);
    const { toHtml } = await import('../report/html');
    return { type: 'html', text: toHtml(report) };
  } catch (error) {
    if (error instanceof UserError && (id !== undefined || query.jobs.length > 0)) {
      return { status: 404, text: error.message.replaceAll(engine.results.address, 'this index') };
    }
    throw error;
  }
}
