# docs/alerting.md lists the keys.
alerts:
  publicUrl: https://perftrends.example.com
  grafanaUrl: https://grafana.example.com
