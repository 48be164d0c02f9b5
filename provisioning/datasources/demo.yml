apiVersion: 1

datasources:
  - name: Perf Trends (synthetic demo)
    uid: perftrends
    type: perftrends-k8s-datasource
    access: proxy
    url: http://serve:8080
    isDefault: true
    editable: true
    jsonData:
      source: index
      address: http://serve:8080
      prometheusUid: prometheus
      runUrl: http://localhost:8081/{job}/{run}/
      aliases:
        - { name: gce-demo, jobs: [ci-demo-gce-scale] }
        - { name: aws-demo, jobs: [ci-demo-aws-scale] }

  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    jsonData:
      timeInterval: 15s
