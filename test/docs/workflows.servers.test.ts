import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { tempDir } from '../../dev/support/tempDir';
import { headed } from '../support/docExamples';

const action = readFileSync('action.yml', 'utf8');

function lint(workflow: string) {
  const cwd = tempDir({ '.git/HEAD': '', 'action.yml': action, '.github/workflows/lint.yml': workflow });
  const { error, status, stdout } = spawnSync('actionlint', ['-oneline'], { cwd, encoding: 'utf8' });
  return { error, status, stdout };
}

const CLEAN = { status: 0, stdout: '' };

test("the manual's workflow passes actionlint, with the inputs and outputs that the action has", () => {
  const local = headed('workflows/benchmarks.yml')[0].replace('example/perftrends@v1', './');
  expect(lint(local)).toEqual(CLEAN);
  expect(lint(local.replace('results:', 'result:')).stdout).toContain('"results"');
});

// actionlint reads no action's steps, but those of a workflow with the same inputs are alike.
test("the action's steps pass actionlint", () => {
  const { inputs, runs } = parse(action);
  const typed = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]));
  const jobs = { action: { 'runs-on': 'ubuntu-latest', steps: runs.steps } };
  expect(lint(stringify({ on: { workflow_call: { inputs: typed } }, jobs }))).toEqual(CLEAN);
});
