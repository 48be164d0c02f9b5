/** SchedulingThroughput: a flat object of stats, in pods per second. */
import { entriesOf } from './fields';
import type { JsonFormat } from './format';
import { blanked, isAllZero, measuresOf, tablesOf } from './items';

export const schedulingThroughput: JsonFormat = (json, report) => {
  const stats = entriesOf(json);
  if (stats.length === 0 || !stats.every(([key]) => /^(perc\d+|average|max|min)$/i.test(key))) {
    return undefined;
  }
  const measures = measuresOf(json, { unit: 'pods/s', better: 'higher' }, report);
  return {
    metric: 'SchedulingThroughput',
    tables: tablesOf([{ labels: {}, measures: isAllZero(measures) ? blanked(measures) : measures }]),
  };
};
