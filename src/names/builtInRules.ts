import type { Rule } from './rule';
import { addresses } from './rules/addresses';
import { alibaba } from './rules/alibaba';
import { aws } from './rules/aws';
import { azure } from './rules/azure';
import { civo } from './rules/civo';
import { clusterApi } from './rules/clusterApi';
import { digitalOcean } from './rules/digitalOcean';
import { exoscale } from './rules/exoscale';
import { gardener } from './rules/gardener';
import { gce } from './rules/gce';
import { generic } from './rules/generic';
import { gke } from './rules/gke';
import { ibm } from './rules/ibm';
import { linode } from './rules/linode';
import { localClusters } from './rules/localClusters';
import { openStack } from './rules/openStack';
import { openshift } from './rules/openshift';
import { oracle } from './rules/oracle';
import { ovh } from './rules/ovh';
import { scaleway } from './rules/scaleway';
import { talos } from './rules/talos';
import { tencent } from './rules/tencent';
import { workloads } from './rules/workloads';
import { yandex } from './rules/yandex';

/** Particular schemes come before general ones. */
export const BUILT_IN_RULES: Rule[] = [
  ...aws,
  ...gke,
  ...gce,
  ...azure,
  ...openshift,
  ...gardener,
  ...clusterApi,
  ...localClusters,
  ...linode,
  ...scaleway,
  ...ovh,
  ...civo,
  ...exoscale,
  ...digitalOcean,
  ...openStack,
  ...oracle,
  ...alibaba,
  ...tencent,
  ...ibm,
  ...yandex,
  ...talos,
  ...addresses,
  ...workloads,
  ...generic,
];
