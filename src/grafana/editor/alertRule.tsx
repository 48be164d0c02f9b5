import { locationUtil } from '@grafana/data';
import { Alert, ClipboardButton, LinkButton, Stack, Text } from '@grafana/ui';
import React, { useCallback } from 'react';
import { alertForQuery, type QueryAlert } from '../../alerting/alertForQuery';
import { listChoices } from '../../answers/choices';
import type { EditorProps, Question } from '../kinds/queryKind';
import { runsToSample } from '../suggestions';
import { Row } from './fields';
import { useAnswer } from './useAnswer';

/** The alert rule for the query, with its variables as they stand now. */
export function AlertRule({ consult, query, options: { prometheusUid } }: EditorProps) {
  const question = useCallback<Question<QueryAlert>>(
    async (engine, filled, scope) => {
      const recent = { ...filled, runs: { ...filled.runs, last: runsToSample('metrics') } };
      const { choices } = await listChoices(engine, { ...recent, choices: { of: 'metrics', key: '' } }, scope);
      return alertForQuery(filled, { aliases: engine.settings.aliases, prometheusUid }, choices);
    },
    [prometheusUid]
  );
  const { answer, error } = useAnswer(consult, question, query) ?? {};
  if (!answer) {
    return error && <Alert title="No rule can be made for this query">{error}</Alert>;
  }
  return (
    <Stack direction="column" gap={1}>
      <Text color="secondary">
        Alerts read the verdicts that <code>perftrends serve</code> gives to Prometheus. Add this rule to Prometheus, or
        create it in Grafana.
      </Text>
      <pre aria-label="Alert rule" style={{ margin: 0 }}>
        {answer.ruleText}
      </pre>
      {answer.notes.map((note) => (
        <Text key={note} color="warning">
          {note}
        </Text>
      ))}
      <Row>
        <ClipboardButton icon="copy" size="sm" variant="secondary" getText={() => answer.ruleText}>
          Copy the rule
        </ClipboardButton>
        <LinkButton
          icon="external-link-alt"
          size="sm"
          variant="secondary"
          target="_blank"
          href={locationUtil.assureBaseUrl(answer.newRulePath)}
        >
          Create in Grafana
        </LinkButton>
      </Row>
    </Stack>
  );
}
