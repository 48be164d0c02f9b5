import * as z from 'zod';
import { configSchema } from '../../src/model/config';
import { selectorShape } from '../../src/model/settings';
import type { Commented } from './comments';
import { code, table } from './table';

type Schema = z.core.JSONSchema.JSONSchema;

const isSelector = (schema: Schema) => 'where' in (schema.properties ?? {});

function rowsOf(schema: Schema, comments: Commented, path = ''): string[][] {
  return Object.entries(schema.properties ?? {}).flatMap(([key, given]) => {
    if (isSelector(schema) && key in selectorShape) {
      return [];
    }
    const [own, { comment }] = [given as Schema, comments.at(key)];
    if (!comment) {
      throw new Error(`The setting ${path}${key} needs a comment.`);
    }
    const item = (own.items ?? own) as Schema;
    const choices = item.enum && !comment.includes('`') ? ` One of ${item.enum.map(code).join(', ')}.` : '';
    const usual = typeof own.default === 'object' || own.default === undefined ? '' : code(own.default);
    const name = `${path}${key}${own.items && item.properties ? '[]' : ''}`;
    const meaning = comment + choices + (isSelector(item) ? ' Each has a selector.' : '');
    return [[code(name), meaning, usual], ...rowsOf(item, comments.at(key), `${name}.`)];
  });
}

export function settingsReference(comments: Commented): string {
  return `## Settings

These are the keys of the YAML file behind \`--config\`. All but \`retention\` and \`alerts\` are also the data source's \`jsonData\`.
A selector is any of \`jobs\`, \`metrics\` and \`stats\`, each a name or a list with \`*\` as a wildcard, and \`where\`, a list of
label filters. What it leaves out selects everything. Values may be typed as the flags take them, in any letter case.

${table(['Key', 'Meaning', 'Default'], rowsOf(z.toJSONSchema(configSchema, { unrepresentable: 'any' }), comments))}`;
}
