import { Button, FieldValidationMessage, IconButton, Stack, Text } from '@grafana/ui';
import React, { type ReactNode } from 'react';
import * as z from 'zod';
import { Row, RowAction } from '../editor/fields';
import { PasteBox } from '../editor/pasteBox';
import type { SettingKey } from '../options';
import { saveOptions, settingOf, type ConfigProps } from './setting';
import { YamlSetting } from './yamlSetting';

interface Props<Item> extends ConfigProps {
  name: SettingKey;
  /** What one item is called. */
  noun: string;
  /** The shape of an item that may be only half filled in. It gives an empty object its defaults. */
  draftSchema: z.ZodType<Item>;
  /** Whether the user has yet to fill it in, which is no error to show. */
  isUnfinished?(item: Item): boolean;
  fields(item: Item, update: (patch: Partial<Item>) => void): ReactNode;
  /** A box whose text adds to the items. */
  paste: { label: string; description: string; action: string; add(items: Item[], text: string): Item[] };
  /** Drawn between the rows and that box. */
  children?: ReactNode;
}

/** A setting that is a list, as a row of fields for each item. What does not fit the rows is shown as YAML. */
export function ListSetting<Item>(props: Props<Item>) {
  const { name, noun, draftSchema, isUnfinished, fields, paste, children, ...config } = props;
  const { value = [], problem, set } = settingOf(config, name);
  const items = z.array(draftSchema).safeParse(value).data;
  if (!items) {
    return <YamlSetting {...config} name={name} label={`The ${noun} list, as YAML`} />;
  }
  // Saved with the settings, so that "Save & test" can tell of text that was never added.
  const { [paste.label]: waiting = '', ...others } = config.options.jsonData.pasted ?? {};
  return (
    <Stack direction="column" gap={2}>
      {items.map((item, index) => (
        <Row key={index}>
          {fields(item, (patch) => set(items.with(index, { ...item, ...patch })))}
          <RowAction>
            <IconButton
              name="trash-alt"
              tooltip={`Remove ${noun} ${index + 1}`}
              onClick={() => set(items.toSpliced(index, 1))}
            />
          </RowAction>
        </Row>
      ))}
      {isUnfinished && items.some(isUnfinished) ? (
        <Text color="secondary">These changes apply once each {noun} is filled in.</Text>
      ) : (
        problem && <FieldValidationMessage>{problem}</FieldValidationMessage>
      )}
      <div>
        <Button icon="plus" size="sm" variant="secondary" onClick={() => set([...items, draftSchema.parse({})])}>
          Add {noun}
        </Button>
      </div>
      {children}
      <PasteBox
        {...paste}
        kept={[waiting, (text) => saveOptions(config, { pasted: text ? { ...others, [paste.label]: text } : others })]}
        onSubmit={(text) => set(paste.add(items, text), { pasted: others })}
      />
    </Stack>
  );
}
