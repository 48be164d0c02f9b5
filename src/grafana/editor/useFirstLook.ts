import { useEffect, useRef, useState } from 'react';
import { trend } from '../../answers/trend';
import { migrateQuery } from '../../model/query';
import type { EditorProps } from '../kinds/queryKind';
import { firstLook, type FirstLook } from './firstLook';

/** More runs take longer to read; with fewer, a run or two without results leave nothing to look at. */
const SAMPLED_RUNS = 5;

/**
 * Saves the chosen metrics. When there is one, and the user has narrowed nothing else, it then looks at a few runs
 * and adds what makes the chart readable, unless the user has gone on editing meanwhile.
 */
export function useFirstLook({ consult, query, onChange }: EditorProps): (metrics: string[]) => void {
  const [suggested, setSuggested] = useState<string>();
  const [found, setFound] = useState<{ metric: string; look: FirstLook }>();
  const settled = useRef(found);

  // A cached answer can come before the query that asked for it has been saved and handed back.
  useEffect(() => {
    if (found && found !== settled.current && query.metrics.join() === found.metric) {
      settled.current = found;
      if (narrowing(query) === narrowing(BLANK)) {
        onChange(found.look);
      }
    }
  });

  return async (metrics) => {
    const { jobs } = query;
    const untouched = [narrowing(BLANK), suggested].includes(narrowing(query));
    // What was suggested for one metric must not hide another.
    onChange({ metrics, ...(untouched && BLANK) });
    if (metrics.length !== 1 || !untouched || jobs.length === 0) {
      return;
    }
    const sample = migrateQuery({ jobs, metrics, runs: { last: SAMPLED_RUNS } });
    // The panel's own query reports any failure.
    const answer = await consult(trend, sample).catch(() => undefined);
    if (answer) {
      const look = firstLook(answer.series);
      setSuggested(narrowing(look));
      setFound({ metric: metrics[0], look });
    }
  };
}

const BLANK = firstLook([]);

function narrowing({ stats, filters, groupBy }: FirstLook): string {
  return JSON.stringify([stats, filters, groupBy]);
}
