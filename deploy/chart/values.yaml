# Where the results are, such as gs://kubernetes-ci-logs/logs. It is the only value that is required.
source: ''
# Only these jobs, where * is a wildcard. None means all.
jobs: []
# The config file of `serve`. The data source gets the same settings. Links in messages need alerts.publicUrl or
# alerts.grafanaUrl.
config: {}
# Further flags for whatever indexes, such as --threads=4 or --endpoint=URL.
extraArgs: []

# The Dockerfile's `serve` target, as your cluster pulls it.
image: perftrends
resources:
  requests: { cpu: 200m, memory: 512Mi }
  limits: { memory: 1Gi }
# Further keys for each pod's spec, such as serviceAccountName, imagePullSecrets or nodeSelector.
pod: {}
# A Secret whose keys become environment variables: a bucket's credentials, or GIT_USERNAME and GIT_PASSWORD, which
# go to whichever of the two repositories below asks for them.
envSecret: ''

# It holds the index, and outlasts `helm uninstall`.
volume:
  size: 20Gi
  storageClass: ''
  existingClaim: ''

# With more than one, a CronJob indexes in so many pods, and the volume must be ReadWriteMany.
shards: 1
shardSchedule: '*/10 * * * *'

# The repository that the jobs test. A clone of it is kept on the volume, and its commits are ranked as suspects.
repo:
  url: ''
  branch: HEAD
# The repository that holds people's decisions.
triage:
  url: ''
  branch: HEAD
  path: triage.yml

# The ServiceMonitor, the PrometheusRule and the AlertmanagerConfig.
monitoring:
  enabled: true
  # kube-prometheus-stack takes only the monitors and rules that bear the name of its own Helm release.
  labels:
    release: kube-prometheus-stack

# A receiver of an AlertmanagerConfig, without its name. Slack and mail get the shipped templates.
#   slackConfigs:
#     - apiURL: { name: slack, key: url }
receiver: {}

# The ConfigMaps from which Grafana's sidecar takes the data source and the dashboards.
grafana:
  enabled: true
  # Grafana's, where that is not the release's. By default the sidecar looks for data sources in no other.
  namespace: ''
  prometheusUid: prometheus
