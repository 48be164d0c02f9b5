import fc from 'fast-check';
import { BUILT_IN_RULES } from './mask';
import { createNamer } from './namer';

const { explain } = createNamer([]);

const ALPHABETS: Record<string, string> = {
  safe: 'bcdfghjklmnpqrstvwxz2456789',
  hash: '456789bcdf',
  hex: '0123456789abcdef',
  digit: '0123456789',
  alnum: 'abcdefghijklmnopqrstuvwxyz0123456789',
  letter: 'abcdefghijklmnopqrstuvwxyz',
};

/** The names that a template such as `web-{safe5}` stands for. */
function namesLike(template: string): fc.Arbitrary<string> {
  const parts = template.split(/\{(\w+)\}/).map((part, at) => {
    if (at % 2 === 0) {
      return fc.constant(part);
    }
    const [, alphabet, length] = /^([a-z]+)(\d+)$/.exec(part)!;
    const unit = fc.constantFrom(...ALPHABETS[alphabet]);
    return fc.string({ unit, minLength: Number(length), maxLength: Number(length) });
  });
  return fc.noBias(fc.tuple(...parts).map((texts) => texts.join('')));
}

const LONG = 'kube-prometheus-stack-of-a-very-long-release-operator';
const UUID = '{hex8}-{hex4}-{hex4}-{hex4}-{hex12}';

/** A scheme's template, and its canonical name. */
const SCHEMES = [
  ['i-0{hex16}', 'i-*'],
  ['kube-proxy-i-0{hex16}.eu-west-1.compute.internal', 'kube-proxy-i-*.eu-west-1.compute.internal'],
  ['ip-10-{digit1}-{digit2}-1{digit2}.ec2.internal', 'ip-*.ec2.internal'],
  ['fargate-ip-10-0-{digit2}-{digit2}.ec2.internal', 'fargate-ip-*.ec2.internal'],
  ['nodes-europe-west12-c-{alnum4}', 'nodes-europe-west12-c-*'],
  ['scale-minion-group-{alnum4}', 'scale-minion-group-*'],
  ['scale-minion-group-3-{alnum4}', 'scale-minion-group-3-*'],
  ['e2e-{hex10}-{hex5}-minion-group-{alnum4}', 'e2e-*-minion-group-*'],
  ['scale-master-{hex3}', 'scale-master-*'],
  ['gke-shop-pool-2-{hex8}-{alnum4}', 'gke-shop-pool-2-*'],
  ['gke-shop-nap-n2-highmem-8-{alnum6}-{hex8}-{alnum4}', 'gke-shop-nap-n2-highmem-8-*'],
  ['gke-shop-nap-n2-highmem-8-spot-{hex8}-{alnum4}', 'gke-shop-nap-n2-highmem-8-spot-*'],
  ['gk3-shop-nap-{alnum8}-{hex8}-{alnum4}', 'gk3-shop-nap-*'],
  ['gke-{hex6}-{alnum4}', 'gke-*'],
  ['node-debugger-gke-shop-web-{hex8}-{alnum4}-{safe5}', 'node-debugger-gke-shop-web-*'],
  ['aks-f8sv2-{digit8}-vmss000{alnum3}', 'aks-f8sv2-*'],
  ['aks-batch-{digit8}-vms{digit2}', 'aks-batch-*'],
  ['aksnp22000{alnum3}', 'aksnp22*'],
  ['{digit4}k8s01{digit1}', '*k8s01*'],
  ['nodes-westeurope-1000{alnum3}', 'nodes-westeurope-1*'],
  ['shop-x{safe3}q-worker-eu-west-1a-{safe5}', 'shop-*-worker-eu-west-1a-*'],
  ['shop-x{safe3}q-gpu-eu-west-1a-{safe5}', 'shop-*-gpu-eu-west-1a-*'],
  ['ci-op-{alnum8}-{hex5}-{safe5}-master-{digit1}', 'ci-op-*-master-*'],
  ['installer-{digit2}-ip-10-0-0-{digit2}.ec2.internal', 'installer-*-ip-*.ec2.internal'],
  ['shop-md-1-x{safe4}-{safe5}', 'shop-md-1-*'],
  ['shop-md-1-x{safe4}-{hash10}-{safe5}', 'shop-md-1-*'],
  ['shop-pool1-{hash10}x{safe5}-{safe5}', 'shop-pool1-*'],
  ['shop-pool1-{hex8}-{safe5}', 'shop-pool1-*'],
  ['capz-shop-x{safe4}-{safe5}', 'capz-shop-*'],
  ['shop-x7{safe3}-control-plane-{safe5}', 'shop-*-control-plane-*'],
  ['shoot--dev--shop-cpu-z2-{hex5}-{safe5}', 'shoot--dev--shop-cpu-z2-*'],
  ['hollow-node-{safe5}', 'hollow-node-*'],
  ['kwok-node-{digit4}', 'kwok-node-*'],
  ['k3d-shop-agent-{digit1}', 'k3d-shop-agent-*'],
  ['shop-worker{digit2}', 'shop-worker*'],
  ['minikube-m0{digit1}', 'minikube-m*'],
  ['lke{digit6}-{digit6}-{hex12}', 'lke*'],
  ['scw-shop-default-{hex32}', 'scw-shop-default-*'],
  ['batch-node-{hex6}', 'batch-node-*'],
  ['k3s-shop-{hex4}-{hex6}-node-pool-{hex4}-{alnum5}', 'k3s-shop-*-node-pool-*'],
  ['pool-7{hex4}-{letter5}', 'pool-*'],
  ['pool-{alnum3}7z{alnum4}-{alnum5}', 'pool-*'],
  ['web-pool-3u{alnum3}', 'web-pool-*'],
  ['shop-{letter5}5{letter6}-node-{digit1}', 'shop-*-node-*'],
  ['nodes-nova-a1b2{alnum2}', 'nodes-nova-*'],
  ['oke-c{alnum10}-n{alnum10}-s{alnum10}-{digit1}', 'oke-*'],
  ['ap-southeast-1.192.168.{digit1}.{digit2}', 'ap-southeast-1.*'],
  ['iZbp1{alnum17}Z', '*'],
  ['VM-{digit1}-{digit2}-tencentos', 'VM-*-tencentos'],
  ['eklet-subnet-{alnum8}', 'eklet-subnet-*'],
  ['kube-c{hex18}0-shop-edge-00000{hex3}', 'kube-*-shop-edge-*'],
  ['kube-dal10-cr{hex32}-w{digit1}', 'kube-dal10-*'],
  ['cl1{hex17}-{letter4}', '*'],
  ['talos-7{alnum2}-4{alnum2}', 'talos-*'],
  ['ip-10-0-{digit1}-{digit2}-edge', 'ip-*-edge'],
  ['edge.10.0.{digit1}.{digit2}', 'edge.*'],
  ['node-debugger-ip-10-0-0-{digit2}.ec2.internal-{safe5}', 'node-debugger-ip-*.ec2.internal-*'],
  ['etcd-10.{digit2}.{digit1}.{digit2}', 'etcd-*'],
  ['[2001:db8::{hex4}]:9100', '*:9100'],
  ['edge-192-168-{digit1}-{digit2}', 'edge-*'],
  [UUID, '*'],
  [`nodepool-${UUID}-node-{hex6}`, 'nodepool-*-node-*'],
  ['batch-{hex12}', 'batch-*'],
  ['run-1a2b3c4d{alnum12}', 'run-*'],
  ['coredns-{hash10}-{safe5}', 'coredns-*'],
  ['coredns-{hash7}-{safe5}', 'coredns-*'],
  ['dns-3{digit9}-7a{alnum3}', 'dns-*'],
  ['node-exporter-{safe5}', 'node-exporter-*'],
  ['migrate-x7q{safe2}-{safe5}', 'migrate-*'],
  ['sample-job-{digit2}-{safe5}', 'sample-job-*'],
  ['backup-29{digit6}', 'backup-*'],
  ['backup-29{digit6}-{safe5}', 'backup-*'],
  ['backup-29{digit6}-{digit1}-{safe5}', 'backup-*'],
  [`${LONG}-{hash4}{safe5}`, `${LONG}-*`],
  [`${LONG}-prox{safe5}`, `${LONG}-prox*`],
  ['metrics-server-v0.{digit1}.{digit1}-{hash9}-{safe5}', 'metrics-server-*'],
  ['kube-dns-v1{digit1}-{safe5}', 'kube-dns-*'],
  ['kafka-{digit2}', 'kafka-*'],
  ['lab-node{digit2}.example.org', 'lab-node*.example.org'],
  ['lab-srv0{digit1}', 'lab-srv*'],
];

describe('the built-in rules', () => {
  it.each(SCHEMES)('read every %s as %s', (template, canonical) => {
    const names = fc.sample(namesLike(template), { seed: 1, numRuns: 100 });
    expect(names.filter((name) => explain(name).canonical !== canonical)).toEqual([]);
  });

  it('each have a name of their own, and a scheme above', () => {
    const examples = SCHEMES.flatMap(([template]) => fc.sample(namesLike(template), { seed: 1, numRuns: 5 }));
    const used = new Set(examples.flatMap((name) => explain(name).rule.split(', ')));
    expect([...used].sort()).toEqual(BUILT_IN_RULES.map(({ name }) => name).sort());
  });

  it.each([
    'scale-minion-heapster',
    'kube-apiserver-e2e-master',
    'kind-control-plane',
    'k3d-shop-serverlb',
    'gateway-https',
    'shop-pgsql',
    'pool-analytics-large',
    'default-pool-arm64',
    'bastion-us-east-1',
    'gke-shop-pool-2',
  ])('leave %s whole', (name) => {
    expect(explain(name)).toMatchObject({ canonical: name, rule: '' });
  });

  it.each([
    ['reviews-v2-6d4f5d4b7f-zx9pl', 'reviews-v2-*'],
    ['nvidia-v100-zx9pl', 'nvidia-v100-*'],
    ['aks-d4sv5-zx9pl', 'aks-d4sv5-*'],
    ['shop-pgsql-master-0', 'shop-pgsql-master-*'],
    ['talos-dev-cp1', 'talos-dev-cp*'],
    ['ovn-nbctl-zx9pl', 'ovn-nbctl-*'],
    ['shop-cndbx-6d4f5d4b7f-zx9pl', 'shop-cndbx-*'],
    ['salt-minion-test-zx9pl', 'salt-minion-test-*'],
    ['shop-experimental-node-0', 'shop-experimental-node-*'],
    ['small-deployment-12-6d4f5d4b7f-zx9pl', 'small-deployment-12-*'],
    ['shop-worker-0-zx9pl', 'shop-worker-0-*'],
  ])('keep the chosen words of %s', (name, canonical) => {
    expect(explain(name).canonical).toBe(canonical);
  });

  it('only ever cut, whatever the text', () => {
    const pieces = fc.oneof(
      fc.constantFrom('-', '-', '.', ':', '/', 'i', 'ip', 'gke', 'aks', 'node', 'minion', 'worker', 'zx9pl', '10'),
      namesLike('{hex8}'),
      namesLike('{alnum4}')
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
        const name = parts.join('');
        const kept = explain(name).canonical.split('*');
        expect(name).toMatch(new RegExp(`^${kept.map((text) => text.replaceAll('.', '\\.')).join('.*')}$`));
      }),
      { seed: 1, numRuns: 1000 }
    );
  });

  it('leave alone text that is too long to be a name', () => {
    const text = `${'gke-1-'.repeat(100_000)}zx9pl`;
    expect(explain(text)).toMatchObject({ canonical: text, rule: '' });
  });
});
