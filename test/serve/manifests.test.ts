import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { perftrends } from '../../dev/support/perftrends';

const yaml = (path: string) => parse(readFileSync(path, 'utf8'));
const MANIFESTS = ['deploy/kustomization.yaml', 'deploy/shards/kustomization.yaml'].flatMap((list) =>
  yaml(list).resources.map((name: string) => join(dirname(list), name))
);

/** The schemas let an unknown key pass, but never read it. So a key that goes unread is one that Kubernetes lacks. */
function faultsOf(manifest): string[] {
  const unread = new Set<string>();
  const watched = (value, path: string) => {
    if (typeof value !== 'object') {
      return value;
    }
    const copy = Array.isArray(value) ? [] : {};
    for (const [key, inner] of Object.entries(value)) {
      const child = watched(inner, `${path}/${key}`);
      unread.add(`${path}/${key}`);
      Object.defineProperty(copy, key, { enumerable: true, get: () => (unread.delete(`${path}/${key}`), child) });
    }
    return copy;
  };
  const model = require(`kubernetes-models/${manifest.apiVersion}`)[manifest.kind];
  try {
    model.prototype.validate.call(watched(manifest, ''));
    return [...unread];
  } catch (error) {
    return [...error.errors.map(({ instancePath }) => instancePath), ...unread];
  }
}

test.each(MANIFESTS)("%s fits Kubernetes' schema", (path) => expect(faultsOf(yaml(path))).toEqual([]));

test('the check finds a wrong type and a misspelt key', () => {
  const manifest = yaml('deploy/shards/indexJob.yaml');
  Object.assign(manifest.spec.jobTemplate.spec, { completions: 'four', paralelism: 4 });
  expect(new Set(faultsOf(manifest))).toEqual(
    new Set(['/spec/jobTemplate/spec/completions', '/spec/jobTemplate/spec/paralelism'])
  );
});

test('the indexed Job has a pod for each shard, and the commands take their arguments', async () => {
  const job = yaml('deploy/shards/indexJob.yaml').spec.jobTemplate.spec;
  const [{ args }] = job.template.spec.containers;
  expect([job.completionMode, args]).toEqual([
    'Indexed',
    expect.arrayContaining([`--shard=$(JOB_COMPLETION_INDEX)/${job.completions}`]),
  ]);
  const [server] = yaml('deploy/shards/deployment.yaml').spec.template.spec.containers;
  for (const given of [args, server.args]) {
    const expanded = given.map((arg) => arg.replace('$(JOB_COMPLETION_INDEX)', job.completions - 1));
    // With a config that is not there a command ends once its arguments have passed, before it listens or reads.
    const { status, stderr } = await perftrends([...expanded, '--config=no-such-config.yml']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('Cannot read no-such-config.yml')]);
  }
});
