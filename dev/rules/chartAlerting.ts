/** The shipped rules and routing as the specs of prometheus-operator's resources. The chart fills in the `@WORDS@`. */
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { GAUGES } from '../../src/alerting/gauges';
import { prometheusRule } from '../../src/alerting/ruleForms';
import type { AlertRule } from '../../src/alerting/rules';
import { TEMPLATES } from './messageTemplates';

export const ROUTING_PATH = 'provisioning/alertmanager/alertmanager.yml';

const SELECTOR = new RegExp(`\\b(${Object.keys(GAUGES).join('|')})\\b(?:\\{([^}]*)\\})?`, 'g');

export function chartRule(rule: AlertRule) {
  return prometheusRule({
    ...rule,
    // One Prometheus loads the rules of every release, so each asks only about its own server.
    expr: rule.expr.replace(
      SELECTOR,
      (_, gauge, matchers) => `${gauge}{job="@JOB@"${matchers ? `, ${matchers}` : ''}}`
    ),
    // The operator routes an alert only if it has the AlertmanagerConfig's namespace, and a series may have its own.
    labels: { ...rule.labels, namespace: '@NAMESPACE@' },
  });
}

const camelCase = (key: string) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function toMatcher(text: string) {
  const [name, matchType, value] = text.split(' ');
  return { name, matchType, value: value.replaceAll('"', '') };
}

/** The operator spells Alertmanager's keys in camel case, and a matcher as an object. */
function forOperator(section: object): object {
  const entries = Object.entries(section).map(([key, value]) =>
    key.endsWith('matchers')
      ? [camelCase(key.replace('_matchers', '_match')), value.map(toMatcher)]
      : [camelCase(key), key === 'routes' ? value.map(forOperator) : value]
  );
  return Object.fromEntries(entries);
}

export function chartRouting() {
  const { route, inhibit_rules: inhibitRules, receivers } = parse(readFileSync(ROUTING_PATH, 'utf8'));
  const title = TEMPLATES['slack.title'];
  return {
    spec: {
      route: forOperator({ matchers: ['alertname =~ PerfTrends.+', 'job = @JOB@'], ...route }),
      inhibitRules: inhibitRules.map(forOperator),
      receivers,
    },
    receiverDefaults: {
      slackConfigs: { title, titleLink: TEMPLATES['slack.titlelink'], fallback: title, text: TEMPLATES['slack.text'] },
      emailConfigs: { headers: [{ key: 'Subject', value: TEMPLATES['email.subject'] }], html: TEMPLATES['email.html'] },
    },
  };
}
