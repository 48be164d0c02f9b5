import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';
import { parse } from 'yaml';
import { scripts } from '../../package.json';
import { configSchema } from '../../src/model/config';
import { readOptions } from '../../src/grafana/options';
import { examplesOf, headed, PAGES } from '../support/docExamples';

test.each(headed('# perftrends.yml'))('config example %# is valid', (yaml) => {
  expect(configSchema.safeParse(parse(yaml)).error).toBeUndefined();
});

test.each(headed('provisioning/datasources'))('data source example %# is valid', (yaml) => {
  const [{ jsonData }] = parse(yaml).datasources;
  expect(readOptions(jsonData)).toMatchObject(jsonData);
});

test('the examples of extending the product compile', () => {
  const examples = new Map(
    examplesOf('ts', ['CONTRIBUTING.md']).map((code) => [resolve(/\/\/ (\S+)/.exec(code)[1]), code])
  );
  const { options } = ts.parseJsonConfigFileContent(
    ts.readConfigFile('tsconfig.json', ts.sys.readFile).config,
    ts.sys,
    resolve('.')
  );
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => examples.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => examples.has(path) || ts.sys.fileExists(path);
  const program = ts.createProgram([...examples.keys()], options, host);
  const faults = [...examples.keys()].flatMap((path) => program.getSemanticDiagnostics(program.getSourceFile(path)));
  expect(examples.size).toBe(5);
  expect(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
});

test.each(PAGES)('%s links to pages, headings and scripts that exist', (page) => {
  const text = readFileSync(page, 'utf8');
  const anchorsOf = (file: string) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')
    );
  const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  const unknown = [...text.matchAll(/npm run ([\w:-]+)/g)].filter(([, script]) => !(script in scripts));
  expect([...broken, ...unknown].map(([match]) => match)).toEqual([]);
});
