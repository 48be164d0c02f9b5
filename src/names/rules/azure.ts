import { HOST_END, re, type Rule } from '../rule';

/** A scale set numbers its machines with six digits in base 36, which hosts print in upper case. */
export const azure: Rule[] = [
  {
    name: 'aks-node',
    pattern: /\b(?:aks|k8s)-[a-z\d]+-(\d{8})-$/,
    suffix: /vmss[\da-zA-Z]{6}|vms\d+|\d+/,
    node: { start: /\b(?:aks|k8s)-[a-z\d]+-\*$/ },
  },
  {
    name: 'aks-windows',
    pattern: /\baks[a-z][a-z\d]{0,5}(0[\da-zA-Z]{5})(?=$|\.|-\*)/,
    node: { start: /\baks[a-z\d]+\*$/ },
  },
  { name: 'aks-engine-windows', pattern: /\b(\d{4})k8s\d\d([\da-zA-Z]{6}|\d{1,3})$/, node: { start: /\*k8s/ } },
  {
    name: 'azure-scale-set',
    pattern: re`(?:[a-z]\d?(?:-\d)?|-(?!\d{6}))(000[\da-zA-Z]{3})${HOST_END}`,
    node: {},
  },
];
