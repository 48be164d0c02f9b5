import { getTemplateSrv } from '@grafana/runtime';
import type { ComboboxOption } from '@grafana/ui';
import { useEffect, useMemo, useState } from 'react';
import { messageOf } from '../../model/problems';
import { migrateQuery, type Choice, type Query } from '../../model/query';
import { listChoices } from '../../query/listChoices';
import type { Consult } from '../kinds/queryKind';
import { suggestionQuery } from '../suggestions';

/** Where a field's suggestions come from. */
export interface ChoiceSource {
  consult: Consult;
  query: Query;
  of: Choice;
  /** The label or run key whose values are wanted. */
  forKey?: string;
}

interface Reply {
  question: string;
  values: string[];
  error?: string;
}

/** Suggestions from the data, then the dashboard's variables. A reply to an earlier question is never shown. */
export function useChoices(source: ChoiceSource): { options: ComboboxOption[]; loading: boolean; error?: string } {
  const { consult, query, of, forKey } = source;
  const asked = suggestionQuery(query, of, forKey);
  // As text, so that an edit elsewhere in the query asks nothing again.
  const question = asked && JSON.stringify(asked);
  const [latest, setLatest] = useState<Reply>();

  useEffect(() => {
    if (question === undefined) {
      return;
    }
    const controller = new AbortController();
    const settle = (reply: Reply) => controller.signal.aborted || setLatest(reply);
    consult(listChoices, migrateQuery(JSON.parse(question)), controller.signal).then(
      ({ choices }) => settle({ question, values: choices }),
      (error) => settle({ question, values: [], error: messageOf(error) })
    );
    return () => controller.abort();
  }, [consult, question]);

  const reply = latest?.question === question ? latest : undefined;
  const options = useMemo(() => {
    const variables = getTemplateSrv()
      .getVariables()
      .filter(({ type }) => type !== 'datasource' && type !== 'adhoc');
    return [...(reply?.values ?? []), ...variables.map(({ name }) => `$${name}`)].map((value) => ({ value }));
  }, [reply]);
  return { options, loading: question !== undefined && !reply, error: reply?.error };
}
