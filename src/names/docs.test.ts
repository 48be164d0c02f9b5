import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { tableOfLabels } from '../../test/support/tableOfLabels';
import { normalLabels } from '../model/labels';
import { settingsSchema } from '../model/settings';
import { createNamer } from './namer';

const page = readFileSync('docs/names.md', 'utf8');
const namer = createNamer([]);

/** The body of the table whose header begins so. */
function tableRows(header: string): string[][] {
  const table = page.split('\n\n').find((block) => block.startsWith(header))!;
  const lines = table.replaceAll('`', '').split('\n').slice(2);
  return lines.map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim())
  );
}

describe('docs/names.md', () => {
  it.each(tableRows('| Scheme'))('has a true example for %s', (_, name, canonical) => {
    expect(namer.explain(name).canonical).toBe(canonical);
  });

  it.each(tableRows('| `PodName`'))('splits %s truly', (PodName, component, container, node_group) => {
    const [{ labels }] = namer.group(tableOfLabels([{ PodName }]));
    expect(labels).toEqual(normalLabels(Object.entries({ component, container, node_group })));
  });

  const examples = [...page.matchAll(/`(\S+)` becomes `(\S+)`.*\n\n```yaml\n([^`]+)```/g)];
  it.each(examples.map((match) => match.slice(1)))('has a rule that turns %s into %s', (name, canonical, yaml) => {
    expect(createNamer(settingsSchema.parse(parse(yaml)).namingRules).explain(name).canonical).toBe(canonical);
  });
});
