/** Fields that suggest what the data holds, and take anything else too. */
import { getTemplateSrv } from '@grafana/runtime';
import { Combobox, type ComboboxOption } from '@grafana/ui';
import React, { useMemo } from 'react';
import { listChoices } from '../../answers/choices';
import type { Choice, Query } from '../../model/query';
import type { Consult } from '../kinds/queryKind';
import { suggestionQuery } from '../suggestions';
import { EditorField, ValuesBox, widthForValues, type InputProps } from './fields';
import { useAnswer } from './useAnswer';

type Props<Value> = InputProps<Value> & { source: ChoiceSource };

export function ChoicesField({ source, value, placeholder = 'All', onChange, ...field }: Props<string[]>) {
  const { options, loading, error } = useChoices(source);
  return (
    <EditorField width={widthForValues(value)} {...field} error={shownUnder(source, error) ?? field.error}>
      {(id, labelId) => (
        <ValuesBox
          id={id}
          labelId={labelId}
          options={options}
          loading={loading}
          value={value}
          placeholder={placeholder}
          createCustomValue
          onChange={onChange}
        />
      )}
    </EditorField>
  );
}

/** `also` are offered before the suggestions. */
export function ChoiceField(props: Props<string> & { also?: ComboboxOption[] }) {
  const { source, value, placeholder, onChange, also = [], ...field } = props;
  const { options, loading, error } = useChoices(source);
  return (
    <EditorField {...field} error={shownUnder(source, error) ?? field.error}>
      {(id) => (
        <Combobox
          id={id}
          options={[...also, ...options]}
          loading={loading}
          value={value || null}
          placeholder={placeholder}
          createCustomValue
          onChange={(chosen) => onChange(chosen.value)}
        />
      )}
    </EditorField>
  );
}

/** A field's list fails when the field before it is mistyped, and so do all later ones. The cause is said once. */
function shownUnder({ of }: ChoiceSource, error: string | undefined): string | undefined {
  return of === 'jobs' || of === 'metrics' || of === 'runKeys' ? error : undefined;
}

/** Where a field's suggestions come from. */
interface ChoiceSource {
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
