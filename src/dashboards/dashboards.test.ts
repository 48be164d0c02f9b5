/** The shipped dashboards, checked as code. The end-to-end tests run them. */
import { textUtil } from '@grafana/data';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DASHBOARDS } from '../../dev/dashboards/dashboards';
import { dashboard as define } from '../../dev/dashboards/parts';
import { migrateQuery } from '../model/query';
import plugin from '../plugin.json';

interface Source {
  datasource?: { type: string; uid: string };
}

interface Panel extends Source {
  id: number;
  type: string;
  title?: string;
  gridPos: { x: number; y: number; w: number; h: number };
  targets?: Source[];
  panels?: Panel[];
}

interface Variable extends Source {
  name: string;
  type: string;
  query?: unknown;
  includeAll?: boolean;
  allValue?: string;
  sort?: number;
}

interface Dashboard {
  uid: string;
  revision: number;
  tags: string[];
  links: Array<{ url: string }>;
  panels: Panel[];
  templating: { list: Variable[] };
  annotations?: { list: Array<Source & { target: object }> };
}

const files = readdirSync(__dirname).filter((file) => file.endsWith('.json'));
const read = (file: string): Dashboard => JSON.parse(readFileSync(join(__dirname, file), 'utf8'));
const variablesOf = ({ templating }: Dashboard) => templating.list.map(({ name }) => name);
const found = (pattern: RegExp, within: unknown) => [...JSON.stringify(within).matchAll(pattern)];
const isOurs = ({ datasource }: Source) => datasource?.type === plugin.id;

test('plugin.json includes every dashboard', () => {
  expect(plugin.includes.map(({ path }) => path).sort()).toEqual(files.map((file) => `dashboards/${file}`));
});

test.each(DASHBOARDS)('%s is what `npm run generate:dashboards` writes', (path, definition) => {
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(definition);
});

test('a revision changes with the content, and only then', () => {
  const revisions = ['a', 'a', 'b'].map(
    (description) => define('A', { description, variables: [], panels: [] }).revision
  );
  expect([revisions[1] === revisions[0], revisions[2] === revisions[0]]).toEqual([true, false]);
});

describe.each(files)('%s', (file) => {
  const dashboard = read(file);
  const variables = dashboard.templating.list;
  const panels = dashboard.panels.flatMap((panel) => [panel, ...(panel.panels ?? [])]);
  const annotations = dashboard.annotations?.list ?? [];

  test('has a fixed uid and the common tag, and no export placeholders', () => {
    expect(dashboard.uid).toBe(`perftrends-${basename(file, '.json')}`);
    expect(dashboard.tags).toContain('perftrends');
    expect(dashboard).not.toHaveProperty('__inputs');
  });

  test('has a revision that Grafana 13 can hold and tell from none, and no sort that it drops', () => {
    expect(dashboard.revision).toBeGreaterThan(1);
    expect(dashboard.revision).toBeLessThan(2 ** 16);
    expect(variables.filter(({ sort = 0 }) => sort > 4)).toEqual([]);
  });

  test("has links whose values come through Grafana's sanitiser whole", () => {
    const value = 'c++ & 100%25 #1';
    for (const { url } of dashboard.links) {
      const filled = url.replace(/\$\{(\w+):queryparam}/g, `var-$1=${encodeURIComponent(value)}`);
      const { searchParams } = new URL(textUtil.sanitizeUrl(`${filled}&from=1`), 'http://grafana.test');
      expect([searchParams.get('var-datasource'), searchParams.get('from')]).toEqual([value, '1']);
    }
  });

  test('takes every data source from a variable', () => {
    expect(variables).toContainEqual(expect.objectContaining({ name: 'datasource', query: plugin.id }));
    const pickers = variables.filter(({ type }) => type === 'datasource').map(({ name }) => `\${${name}}`);
    const context = [
      ...panels.filter(({ targets }) => targets),
      ...variables.filter(({ type }) => type === 'query' || type === 'adhoc'),
      ...annotations,
    ];
    expect(context.filter(({ datasource }) => !pickers.includes(datasource?.uid ?? ''))).toEqual([]);
  });

  test('saves only queries that the current schema keeps whole', () => {
    const saved = [
      ...panels.filter(isOurs).flatMap(({ targets = [] }) => targets),
      ...variables.filter((each) => isOurs(each) && each.type === 'query').map(({ query }) => query),
      ...annotations.filter(isOurs).map(({ target }) => target),
    ] as Array<Record<string, unknown>>;
    expect(saved).not.toEqual([]);
    for (const { refId: _refId, datasource: _datasource, ...query } of saved) {
      expect(query).toHaveProperty('schemaVersion');
      expect(migrateQuery(query)).toMatchObject(query);
    }
  });

  test('uses only variables that it defines, and each variable only earlier ones', () => {
    const undefinedIn = (part: unknown, defined: string[]) =>
      found(/\$\{?([a-z]\w*)/gi, part)
        .map(([, name]) => name)
        .filter((name) => !defined.includes(name));
    const names = variablesOf(dashboard);
    expect(undefinedIn(dashboard, names)).toEqual([]);
    expect(variables.flatMap((variable, index) => undefinedIn(variable, names.slice(0, index)))).toEqual([]);
  });

  test('lets "All" remove the filter', () => {
    const withAll = variables.filter((each) => isOurs(each) && each.includeAll);
    expect(withAll.filter(({ allValue }) => allValue !== '$__all')).toEqual([]);
  });

  test('gives each panel its own id and its own place on the grid', () => {
    expect(new Set(panels.map(({ id }) => id)).size).toBe(panels.length);
    const cells = dashboard.panels.flatMap(({ gridPos: { x, y, w, h } }) =>
      Array.from({ length: w * h }, (_, cell) => [x + (cell % w), y + Math.floor(cell / w)])
    );
    expect(new Set(cells.map(String)).size).toBe(cells.length);
    expect(cells.filter(([column]) => column >= 24)).toEqual([]);
  });

  test('links to the other dashboards, and sets only variables that they have', () => {
    const linked = found(/"\/d\/perftrends-(\w+)([^"]*)"/g, dashboard);
    expect(linked).not.toEqual([]);
    for (const [, name, rest] of linked) {
      const set = [...rest.matchAll(/var-(\w+)=|\$\{(\w+):queryparam}/g)].map(([, given, passed]) => given ?? passed);
      expect(variablesOf(read(`${name}.json`))).toEqual(expect.arrayContaining(set));
    }
  });
});
