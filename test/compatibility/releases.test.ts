/** Each folder that is named after a version holds what one release wrote, from synthetic results. All of it must keep working. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GAUGES } from '../../src/alerting/gauges';
import { readOptions } from '../../src/grafana/options';
import { migrateQuery } from '../../src/model/query';
import { perftrends } from '../../dev/support/perftrends';

const releases = readdirSync(__dirname).filter((name) => /^\d+\./.test(name));

describe.each(releases)('of release %s', (release) => {
  const cwd = join(__dirname, release);
  const saved = (name: string) => JSON.parse(readFileSync(join(cwd, `${name}.json`), 'utf8'));

  test.each(saved('answers'))('the index and config still answer $command', async ({ command, answer }) => {
    const { stdout, stderr } = await perftrends([...command.split(' '), '--config', 'config.yml', '--format', 'json'], {
      cwd,
    });
    expect(stderr).toBe('');
    // The manual never showed these two fields, and the changelog says what took their place.
    const changes = answer.changes?.map(({ accepted, group, ...change }) => change);
    expect(JSON.parse(stdout)).toMatchObject({ ...answer, ...(changes && { changes }) });
  });

  test('the saved query opens whole', () => {
    const { schemaVersion, ...fields } = saved('query');
    expect(migrateQuery({ schemaVersion, ...fields })).toMatchObject(fields);
  });

  test("the dashboard's queries open whole", () => {
    const { panels, templating, annotations } = saved('dashboard');
    const queries = [
      ...panels.flatMap(({ targets = [] }) => targets),
      ...templating.list.map(({ query }) => query),
      ...annotations.list.map(({ target }) => target),
    ].filter((query) => query?.schemaVersion);
    expect(queries.length).toBeGreaterThan(5);
    for (const { schemaVersion, refId, datasource, queryType, ...fields } of queries) {
      expect(migrateQuery({ schemaVersion, ...fields })).toMatchObject(fields);
    }
  });

  test("the data source's settings open whole", () => {
    const { slos, accepted, ...plain } = saved('datasource');
    const options = readOptions({ slos, accepted, ...plain });
    expect(options).toMatchObject(plain);
    expect(options.slos).toMatchObject(slos.map(({ name, limit, unit }) => ({ name, limit, unit })));
    expect(options.accepted).toMatchObject(accepted.map(({ run }) => ({ run })));
  });

  test('every exported metric still exists', () => {
    expect(Object.keys(GAUGES)).toEqual(expect.arrayContaining(saved('gauges')));
  });
});
