import { HEX, LETTERS_AND_DIGITS, randomText } from './chance';

export interface DemoJob {
  name: string;
  alias: string;
  cloud: 'gce' | 'aws';
  /** How much more time and memory everything takes here than on GCE. */
  cost: number;
  /** How long before the present its newest run ended. */
  idleMinutes: number;
  /** A fresh node's name, as the cloud would give it. */
  nodeName(role: 'control-plane' | 'nodes', key: string): string;
}

export const DEMO_JOBS: DemoJob[] = [
  {
    name: 'ci-demo-gce-scale',
    alias: 'gce-demo',
    cloud: 'gce',
    cost: 1,
    idleMinutes: 25,
    nodeName: (role, key) => `${role}-us-east1-b-${randomText(key, LETTERS_AND_DIGITS, 4)}`,
  },
  {
    name: 'ci-demo-aws-scale',
    alias: 'aws-demo',
    cloud: 'aws',
    cost: 1.15,
    idleMinutes: 5,
    nodeName: (_role, key) => `i-0${randomText(key, HEX, 16)}`,
  },
];

/** The `aliases` setting for the demo. */
export const DEMO_ALIASES = DEMO_JOBS.map(({ name, alias }) => ({ name: alias, jobs: [name] }));
