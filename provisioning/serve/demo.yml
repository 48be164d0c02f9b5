# The config of `perftrends serve` in the compose stack. With no watches, it watches everything.
aliases:
  - { name: gce-demo, jobs: [ci-demo-gce-scale] }
  - { name: aws-demo, jobs: [ci-demo-aws-scale] }
runUrl: http://localhost:8081/{job}/{run}/

alerts:
  publicUrl: http://localhost:8080
  grafanaUrl: http://localhost:3000
  datasourceUid: perftrends
