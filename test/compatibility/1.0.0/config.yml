aliases:
  - { name: scale, jobs: [load] }
namingRules:
  - { name: verbs, label: Verb, pattern: '^LIST$', replacement: list }
slos:
  - { name: list, metrics: Latency_load, where: [Verb=list], limit: 0.12, unit: s, bound: max, allowedSlowCalls: 0 }
detection: { sensitivity: normal, minSize: 0.05 }
excludedRuns: ['1']
accepted:
  - { run: '2', jobs: other, reason: An example }
runUrl: https://ci.example.org/{job}/{run}
repoUrl: https://git.example.org/kubernetes
alerts:
  maxSeries: 1000
  publicUrl: https://perf.example.org
  grafanaUrl: https://grafana.example.org
  datasourceUid: perftrends
  watches:
    - { metrics: Bench*, ignore: true }
    - { direction: worse, minSize: 0.1, sensitivity: normal, maxAgeRuns: 20, sloRuns: 3, silentAfter: 36h }
