global:
  scrape_interval: 15s

rule_files:
  - perftrends.rules.yml
  - descheduler.rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: [alertmanager:9093]

scrape_configs:
  - job_name: perftrends
    scrape_interval: 30s
    static_configs:
      - targets: [serve:8080]

  # The synthetic cluster speaks for several exporters.
  - job_name: demo-cluster
    honor_labels: true
    static_configs:
      - targets: [cluster:9100]
