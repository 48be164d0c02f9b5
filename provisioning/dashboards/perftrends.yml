apiVersion: 1

providers:
  - name: perftrends
    folder: Perf Trends
    type: file
    options:
      path: /var/lib/grafana/plugins/perftrends-k8s-datasource/dashboards
