import { Field, Input, Stack, Text } from '@grafana/ui';
import React, { useId, useMemo, useState } from 'react';
import { settingsShape } from '../../model/settings';
import { createNamer, type Explanation } from '../../names/namer';

/** Shows, as one types, what the rules in force make of a name. */
export function TryName({ rules }: { rules: unknown }) {
  const id = useId();
  const [name, setName] = useState('');
  const namer = useMemo(() => createNamer(settingsShape.namingRules.safeParse(rules).data ?? []), [rules]);
  const explained = name.trim() === '' ? undefined : namer.explain(name.trim());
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
      <div role="status">{explained && <Text color="secondary">{describe(explained)}</Text>}</div>
    </Stack>
  );
}

function describe({ canonical, rule, component, nodeGroup }: Explanation): string {
  return [
    rule ? `Becomes ${canonical}, by ${rule}.` : 'No rule changes this name.',
    component && `Component: ${component}.`,
    nodeGroup && `Node group: ${nodeGroup}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
