{{- include "perftrends.checkValues" . -}}
{{- if .Values.grafana.enabled }}
{{- $name := include "perftrends.name" . }}
{{- $namespace := .Values.grafana.namespace | default .Release.Namespace }}
{{- $url := printf "http://%s.%s.svc:8080" $name .Release.Namespace }}
{{- $settings := merge (dict "source" "index" "address" $url "prometheusUid" .Values.grafana.prometheusUid) (omit .Values.config "alerts" "retention") }}
{{- $source := dict "name" (ternary "Perf Trends" (printf "Perf Trends (%s)" $name) (eq $name "perftrends")) "uid" (include "perftrends.uid" .) "type" "perftrends-k8s-datasource" "access" "proxy" "url" $url "jsonData" $settings -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-datasource
  namespace: {{ quote $namespace }}
  labels: {{- include "perftrends.labels" . | nindent 4 }}
    grafana_datasource: '1'
data:
  {{- /* Grafana takes a single $ for an environment variable, and naming rules have many. */}}
  {{ $name }}.yaml: {{ dict "apiVersion" 1 "datasources" (list $source) | toYaml | replace "$" "$$" | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboards
  namespace: {{ quote $namespace }}
  labels: {{- include "perftrends.labels" . | nindent 4 }}
    grafana_dashboard: '1'
data:
  {{- /* The sidecar writes the dashboards of every ConfigMap into one folder, by these names. */}}
  {{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
  perftrends-{{ base $path }}: {{ $.Files.Get $path | quote }}
  {{- end }}
{{- end }}
