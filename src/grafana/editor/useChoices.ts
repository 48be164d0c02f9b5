import { getTemplateSrv } from '@grafana/runtime';
import type { ComboboxOption } from '@grafana/ui';
import { useMemo } from 'react';
import type { Choice, Query } from '../../model/query';
import { listChoices } from '../../answers/choices';
import type { Consult } from '../kinds/queryKind';
import { suggestionQuery } from '../suggestions';
import { useAnswer } from './useAnswer';

/** Where a field's suggestions come from. */
export interface ChoiceSource {
  consult: Consult;
  query: Query;
  of: Choice;
  /** The label or run key whose values are wanted. */
  forKey?: string;
}

/** Suggestions from the data, then the dashboard's variables. */
export function useChoices(source: ChoiceSource): { options: ComboboxOption[]; loading: boolean; error?: string } {
  const asked = suggestionQuery(source.query, source.of, source.forKey);
  const reply = useAnswer(source.consult, listChoices, asked);
  const options = useMemo(() => {
    const variables = getTemplateSrv()
      .getVariables()
      .filter(({ type }) => type !== 'datasource' && type !== 'adhoc');
    return [...(reply?.answer?.choices ?? []), ...variables.map(({ name }) => `$${name}`)].map((value) => ({ value }));
  }, [reply]);
  return { options, loading: asked !== undefined && !reply, error: reply?.error };
}
