{{- include "perftrends.checkValues" . -}}
{{- if .Values.monitoring.enabled }}
{{- $job := include "perftrends.job" . }}
{{- $metadata := mergeOverwrite (dict "labels" (deepCopy .Values.monitoring.labels)) (include "perftrends.metadata" . | fromYaml) -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "perftrends.labels" . | nindent 6 }}
  endpoints:
    - port: http
      interval: 1m
      # Otherwise the scrape's labels, such as `namespace`, would displace those of a series.
      honorLabels: true
      relabelings:
        - { action: replace, targetLabel: job, replacement: {{ quote $job }} }
        # A series that has no container of its own would get this pod's.
        - { action: labeldrop, regex: container|endpoint|service }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- toYaml $metadata | nindent 2 }}
spec: {{- .Files.Get "files/rules.yml" | replace "@JOB@" $job | replace "@NAMESPACE@" .Release.Namespace | nindent 2 }}
---
{{- $routing := .Files.Get "files/routing.yml" | replace "@JOB@" $job | fromYaml }}
{{- range $kind, $given := .Values.receiver }}
  {{- $configs := list }}
  {{- range $given }}
    {{- $configs = mergeOverwrite (dict "sendResolved" true) (dig $kind dict $routing.receiverDefaults | deepCopy) . | append $configs }}
  {{- end }}
  {{- $_ := set (first $routing.spec.receivers) $kind $configs }}
{{- end }}
apiVersion: monitoring.coreos.com/v1alpha1
kind: AlertmanagerConfig
metadata: {{- toYaml $metadata | nindent 2 }}
spec: {{- toYaml $routing.spec | nindent 2 }}
{{- end }}
