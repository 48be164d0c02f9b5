import { useEffect, useRef, useState } from 'react';
import { trend } from '../../answers/trend';
import { migrateQuery } from '../../model/query';
import type { EditorProps } from '../kinds/queryKind';
import { firstLook } from './firstLook';

/** More runs take longer to read; with fewer, a run or two without results leave nothing to look at. */
const SAMPLED_RUNS = 5;

/**
 * Saves the chosen metrics. When there is one, and the user has narrowed nothing else, it then looks at a few runs
 * and adds what makes the chart readable, unless the user has gone on editing meanwhile.
 */
export function useFirstLook({ consult, query, onChange }: EditorProps): (metrics: string[]) => void {
  const [suggested, setSuggested] = useState<string>();
  const latest = useRef({ query, onChange });
  useEffect(() => {
    latest.current = { query, onChange };
  });

  return async (metrics) => {
    const { jobs } = query;
    // What was suggested for one metric must not empty the chart of the next.
    const untouched = [narrowing(BLANK), suggested].includes(narrowing(query));
    if (metrics.length !== 1 || !untouched || jobs.length === 0) {
      onChange({ metrics });
      return;
    }
    onChange({ metrics, ...BLANK });
    const sample = migrateQuery({ jobs, metrics, runs: { last: SAMPLED_RUNS } });
    // The panel's own query reports any failure.
    const answer = await consult(trend, sample).catch(() => undefined);
    const now = latest.current.query;
    if (answer && narrowing(now) === narrowing(BLANK) && now.metrics.join() === metrics.join()) {
      const look = firstLook(answer.series);
      setSuggested(narrowing(look));
      latest.current.onChange(look);
    }
  };
}

const BLANK = firstLook([]);

function narrowing({ stats, filters, groupBy }: typeof BLANK): string {
  return JSON.stringify([stats, filters, groupBy]);
}
