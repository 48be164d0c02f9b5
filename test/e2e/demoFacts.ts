export const OVERVIEW = '/d/perftrends-overview';
export const TRENDS = '/d/perftrends-trends';
export const COMPARE = '/d/perftrends-compare';

/** The legend that Trends opens with on the demo. */
export const KUBE_PROXY_SERIES = [
  'aws-demo · control-plane',
  'aws-demo · nodes',
  'gce-demo · control-plane-us-east1-b',
  'gce-demo · nodes-us-east1-b',
];
