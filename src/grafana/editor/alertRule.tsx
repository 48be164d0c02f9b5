import { locationUtil } from '@grafana/data';
import { Alert, ClipboardButton, LinkButton, Stack, Text } from '@grafana/ui';
import React, { useCallback } from 'react';
import { alertForQuery, type QueryAlert } from '../../alerting/alertForQuery';
import { listChoices } from '../../answers/choices';
import { checkSlos } from '../../answers/slo';
import { trend } from '../../answers/trend';
import { UserError } from '../../model/problems';
import type { Query } from '../../model/query';
import { listSome } from '../../model/suggest';
import type { Engine, QueryScope } from '../../series/engine';
import type { EditorProps, Question } from '../kinds/queryKind';
import { runsToSample } from '../suggestions';
import { withAdHocFilters } from '../variables/withAdHocFilters';
import { Row } from './fields';
import { useAnswer } from './useAnswer';

/** The alert rule for the query, with its variables and ad hoc filters as they stand now. */
export function AlertRule({ consult, query, adHocFilters, options: { prometheusUid } }: EditorProps) {
  const question = useCallback<Question<QueryAlert>>(
    async (engine, filled, scope) => {
      const recent = { ...filled, runs: { ...filled.runs, last: runsToSample('metrics') } };
      const { choices } = await listChoices(engine, { ...recent, choices: { of: 'metrics', key: '' } }, scope);
      const alert = alertForQuery(filled, { aliases: engine.settings.aliases, prometheusUid }, choices);
      return { ...alert, notes: [...(await whyQuiet(engine, filled, scope)), ...alert.notes] };
    },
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
          href={locationUtil.assureBaseUrl(answer.newRulePath)}
        >
          Create in Grafana
        </LinkButton>
      </Row>
    </Stack>
  );
}

/** Says which of the query's series `serve` passes over. Throws where the rule would have none at all. */
async function whyQuiet(engine: Engine, query: Query, scope: QueryScope): Promise<string[]> {
  const sample = {
    ...query,
    groupBy: [],
    overlays: [],
    runs: { filters: [], exclude: [], last: runsToSample('stats') },
  };
  const answer = query.kind === 'slo' ? await checkSlos(engine, sample, scope) : await trend(engine, sample, scope);
  const series = 'rows' in answer ? answer.rows : answer.series;
  if (series.length === 0) {
    const causes = answer.warnings.map(({ message }) => message);
    throw new UserError(['It selects no series of the newest runs, so a rule could not fire.', ...causes].join(' '));
  }
  const aimless = 'rows' in answer ? [] : answer.series.filter(({ better }) => better === undefined);
  if (aimless.length === 0) {
    return [];
  }
  const stats = [...new Set(aimless.map(({ stat }) => stat))];
  const extent = aimless.length === series.length ? 'This rule cannot fire' : `${aimless.length} series cannot fire`;
  return [
    `${extent} unless serve is told which way is worse for ${listSome(stats)}. ` +
      `Put this in its config: alerts: {watches: [{stats: ${JSON.stringify(stats)}, direction: up}, {}]}`,
  ];
}
