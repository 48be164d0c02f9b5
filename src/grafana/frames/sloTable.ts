import type { DataFrame } from '@grafana/data';
import type { SloRow } from '../../answers/slo';
import { coloured, countColumn, percentColumn, runColumn, seriesColumns } from './columns';
import { quantityColumn, tableFrame } from './tableFrame';
import { trendLink, type LinkContext } from './trendLink';

const STATUS_COLOURS = { breached: 'red', forgiven: 'orange', met: 'green' };

export function sloTable(rows: SloRow[], panel: LinkContext): DataFrame {
  const trend = trendLink<SloRow>(panel, ({ run }) => run.start);
  return tableFrame('SLOs', rows, [
    { name: 'Status', value: ({ status }) => status, config: coloured(STATUS_COLOURS), width: 115 },
    percentColumn('Headroom', ({ headroom }) => headroom),
    ...seriesColumns(rows, trend),
    quantityColumn('Latest', rows, ({ value }) => value),
    quantityColumn('Limit', rows, ({ slo }) => slo.limit),
    countColumn('Breaches', ({ breaches }) => breaches),
    countColumn('Runs', ({ runs }) => runs),
    { name: 'SLO', value: ({ slo }) => slo.name, config: { custom: { minWidth: 200 } } },
    runColumn('Latest run', 'runLink', ({ run }) => run),
    runColumn('Last breach', 'lastBreachLink', ({ lastBreach }) => lastBreach),
  ]);
}
