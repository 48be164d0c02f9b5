import { locationUtil } from '@grafana/data';
import { Alert, ClipboardButton, LinkButton, Stack, Text } from '@grafana/ui';
import React, { useCallback } from 'react';
import type { QueryAlert } from '../../alerting/alertForQuery';
import { offerAlert } from '../../alerting/offerAlert';
import { KEEP_ESCAPES } from '../frames/keepEscapes';
import type { EditorProps, Question } from '../kinds/queryKind';
import { withAdHocFilters } from '../variables/withAdHocFilters';
import { Row } from './fields';
import { useAnswer } from './useAnswer';

/** The alert rule for the query, with its variables and ad hoc filters as they stand now. */
export function AlertRule({ consult, query, adHocFilters, options: { prometheusUid } }: EditorProps) {
  const question = useCallback<Question<QueryAlert>>(
    (engine, filled, { signal }) => offerAlert(engine, filled, { prometheusUid, signal }),
    [prometheusUid]
  );
  const { answer, error } = useAnswer(consult, question, withAdHocFilters(query, adHocFilters)) ?? {};
  if (!answer) {
    return error && <Alert title="No rule can be made for this query">{error}</Alert>;
  }
  return (
    <Stack direction="column" gap={1}>
      <Text color="secondary">
        Alerts read the verdicts that <code>perftrends serve</code> gives to Prometheus. Save this as a file under{' '}
        <code>rule_files</code> in Prometheus, or create the rule in Grafana, which fills in its form from 12.3.2 on.
      </Text>
      {answer.notes.map((note) => (
        <Text key={note} color="warning">
          {note}
        </Text>
      ))}
      <pre aria-label="Alert rule" style={{ margin: 0 }}>
        {answer.ruleFile}
      </pre>
      <Row>
        <ClipboardButton icon="copy" size="sm" variant="secondary" getText={() => answer.ruleFile}>
          Copy the file
        </ClipboardButton>
        <LinkButton
          icon="external-link-alt"
          size="sm"
          variant="secondary"
          target="_blank"
          href={locationUtil.assureBaseUrl(answer.newRulePath + KEEP_ESCAPES)}
        >
          Create in Grafana
        </LinkButton>
      </Row>
    </Stack>
  );
}
