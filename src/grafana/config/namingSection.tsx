import { ConfigSection } from '@grafana/plugin-ui';
import React from 'react';
import * as z from 'zod';
import { text } from '../../model/filter';
import { parseYaml } from '../../model/parseYaml';
import { settingsSchema, type NamingRule } from '../../model/settings';
import { validate } from '../../model/validate';
import { TextField } from '../editor/fields';
import { ListSetting } from './listSetting';
import type { ConfigProps } from './setting';
import { TryName } from './tryName';

const draftRule = z.strictObject({
  name: text.default(''),
  pattern: z.string().default(''),
  replacement: z.string().default('*'),
  label: z.string().optional(),
  nodeGroup: z.string().optional(),
});

export function NamingSection(props: ConfigProps) {
  return (
    <ConfigSection
      title="Naming rules"
      description="A rule finds the part of a name that changes from run to run. Yours apply before the built-in ones."
    >
      <ListSetting
        {...props}
        name="namingRules"
        noun="rule"
        draftSchema={draftRule}
        isUnfinished={({ pattern }) => pattern === ''}
        fields={ruleFields}
        paste={{
          label: 'Proposed rule',
          description: 'Paste a rule that a Names query proposed.',
          action: 'Add the pasted rule',
          add: (rules, pasted) => [...rules, ...readRules(pasted)],
        }}
      >
        <TryName rules={props.options.jsonData.namingRules} />
      </ListSetting>
    </ConfigSection>
  );
}

function ruleFields(rule: NamingRule, update: (patch: Partial<NamingRule>) => void) {
  return (
    <>
      <TextField label="Rule name" width={16} value={rule.name} onChange={(name) => update({ name })} />
      <TextField
        label="Pattern"
        tooltip="An RE2 regular expression that matches the volatile part."
        width={28}
        placeholder="rack\d+-[0-9a-f]{6}"
        value={rule.pattern}
        onChange={(pattern) => update({ pattern })}
      />
      <TextField
        label="Replacement"
        tooltip="What the match becomes. $1 is the pattern's first group."
        width={13}
        value={rule.replacement}
        onChange={(replacement) => update({ replacement })}
      />
      <TextField
        label="On label"
        tooltip="Applies the rule to this label, instead of to pod and node names."
        width={13}
        value={rule.label ?? ''}
        onChange={(label) => update({ label: label || undefined })}
      />
      <TextField
        label="Node group"
        tooltip="Says that the pattern matches a node's whole name, and names its group. $1 works here too."
        width={13}
        value={rule.nodeGroup ?? ''}
        onChange={(nodeGroup) => update({ nodeGroup: nodeGroup || undefined })}
      />
    </>
  );
}

/** Takes one rule, a list of them, or a `namingRules` section, in YAML or JSON. */
function readRules(pasted: string): NamingRule[] {
  const given = parseYaml(pasted);
  const section = z.object({ namingRules: z.array(z.unknown()) }).safeParse(given).data;
  return validate(settingsSchema, section ?? { namingRules: [given].flat() }, 'The pasted rule').namingRules;
}
