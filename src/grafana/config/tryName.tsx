import { Field, Input, Stack, Text } from '@grafana/ui';
import React, { useId, useState } from 'react';
import { settingsShape, type NamingRule } from '../../model/settings';
import { createNamer, type Namer } from '../../names/namer';

/** Shows, as one types, what the rules in force make of a name. */
export function TryName({ rules }: { rules: unknown }) {
  const id = useId();
  const [name, setName] = useState('');
  const inForce = settingsShape.namingRules.safeParse(rules).data ?? [];
  return (
    <Stack direction="column" gap={1}>
      <Field label="Try a name" noMargin>
        <Input
          id={id}
          placeholder="kube-proxy-i-094de2c600c60d0bb"
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
      </Field>
      <div role="status">{name.trim() && <Text color="secondary">{describe(name.trim(), inForce)}</Text>}</div>
    </Stack>
  );
}

function describe(name: string, rules: NamingRule[]): string {
  const namer = createNamer(rules);
  const { canonical, rule, component, nodeGroup } = namer.explain(name);
  const labelled = rules.filter((each) => each.label && !rule.split(', ').includes(each.name));
  const onLabels = [...new Set(labelled.flatMap((each) => describeOnLabel(name, each, namer)))];
  return [
    rule ? `Becomes ${canonical}, by ${rule}.` : onLabels.length === 0 && 'No rule changes this name.',
    ...onLabels,
    ...(rule || onLabels.length === 0
      ? [component && `Component: ${component}.`, nodeGroup && `Node group: ${nodeGroup}.`]
      : []),
  ]
    .filter(Boolean)
    .join(' ');
}

/** What becomes of the name as a value of the rule's own label, if the rule has a part in that. */
function describeOnLabel(value: string, { name, label = '' }: NamingRule, namer: Namer): string[] {
  const [{ labels, rules }] = namer.group({ rowCount: 1, labels: [{ name: label, values: [value] }], columns: [] });
  return rules.includes(name) ? [`Becomes ${labels[label] ?? 'empty'} as a value of ${label}, by ${name}.`] : [];
}
