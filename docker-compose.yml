# Grafana, `perftrends serve`, Prometheus and Alertmanager on synthetic data. docs/serve.md describes the stack.
# The demo is written anew at each `up` and ends at that moment, so the index and Prometheus' data are not kept.
name: perftrends

services:
  grafana:
    build:
      context: .
      target: grafana
      args:
        GRAFANA_VERSION: ${GRAFANA_VERSION:-12.3.2}
    ports: ['127.0.0.1:3000:3000']
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: 'true'
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/grafana/plugins/perftrends-k8s-datasource/dashboards/overview.json
    volumes:
      - ./provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./provisioning/alerting:/etc/grafana/provisioning/alerting:ro
    healthcheck:
      test: [CMD, wget, --quiet, --spider, 'http://127.0.0.1:3000/api/health']
      interval: 5s
      start_period: 2m
    depends_on:
      serve: { condition: service_healthy }
      prometheus: { condition: service_started }
      run-pages: { condition: service_started }

  results:
    build: { context: ., target: demo }
    command: [dev/demo/main.ts, /results]
    volumes: ['results:/results']

  # Shows each run's folder, for the links from charts and alerts.
  run-pages:
    image: caddy:2.10
    command: [caddy, file-server, --browse, --root=/results, '--listen=:8081']
    ports: ['127.0.0.1:8081:8081']
    volumes: ['results:/results:ro']

  serve:
    build: { context: ., target: serve }
    command: [serve, /results, --index=/index, '--listen=0.0.0.0:8080', --interval=1m, --config=/etc/perftrends.yml]
    ports: ['127.0.0.1:8080:8080']
    read_only: true
    tmpfs: ['/index:uid=1000,gid=1000']
    volumes:
      - results:/results:ro
      - ./provisioning/serve/demo.yml:/etc/perftrends.yml:ro
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      start_period: 2m
    depends_on:
      results: { condition: service_completed_successfully }

  cluster:
    build: { context: ., target: demo }
    command: [dev/demo/cluster/main.ts, /history/cluster.txt, '0.0.0.0:9100']
    volumes: ['history:/history']
    # It answers once its history is written.
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:9100/metrics').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      start_period: 2m

  prometheus:
    image: prom/prometheus:v3.5.0
    entrypoint: [/bin/sh, -c]
    command:
      - >-
        promtool tsdb create-blocks-from openmetrics --max-block-duration=1000h /history/cluster.txt /data &&
        exec prometheus --config.file=/etc/prometheus/prometheus.yml --storage.tsdb.path=/data
        --web.external-url=http://localhost:9090
    ports: ['127.0.0.1:9090:9090']
    tmpfs: ['/data:uid=65534,gid=65534']
    volumes:
      - ./provisioning/prometheus:/etc/prometheus:ro
      - history:/history:ro
    depends_on:
      cluster: { condition: service_healthy }
      alertmanager: { condition: service_started }

  alertmanager:
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --data.retention=720h
      - --cluster.listen-address=
      - --web.external-url=http://localhost:9093
    ports: ['127.0.0.1:9093:9093']
    volumes: ['./provisioning/alertmanager:/etc/alertmanager:ro']

volumes:
  results:
  history:
