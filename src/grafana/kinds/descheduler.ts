import { DeschedulerEditor } from '../descheduler/deschedulerEditor';
import { missingJob, type QueryKind } from './queryKind';

/** Few dashboards show scores, so the others need not load this. */
export const loadFrames = () => import(/* webpackChunkName: "descheduler" */ '../descheduler/deschedulerFrames');

export const descheduler: QueryKind = {
  kind: 'descheduler',
  label: 'Descheduler',
  description: 'Live scores and verdicts from Prometheus',
  Editor: DeschedulerEditor,
  missing: (query) => (query.descheduler.view === 'runs' ? missingJob(query) : undefined),
  layouts: ['summary'],
  runLive: (panel, query) =>
    query.descheduler.view === 'runs' && panel.options.prometheusUid !== ''
      ? undefined
      : loadFrames().then(({ withoutResults }) => withoutResults(panel, query)),
  run: (panel, query) => loadFrames().then(({ runByRun }) => runByRun(panel, query)),
};
