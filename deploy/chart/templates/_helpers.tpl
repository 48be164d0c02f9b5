{{/* A section whose lines are all commented out is null, for which Helm drops the section and its defaults. */}}
{{- define "perftrends.checkValues" }}
{{- $_ := required "Set source to where the results are, such as gs://kubernetes-ci-logs/logs." .Values.source }}
{{- range list "volume" "monitoring" "grafana" }}
{{- $_ := required (printf "The section %s is empty. Remove it to get its defaults." .) (get $.Values .) }}
{{- end }}
{{- range list "config" "pod" "repo" "triage" }}
{{- $_ := set $.Values . (get $.Values . | default dict) }}
{{- end }}
{{- $_ := set .Values.config "alerts" (.Values.config.alerts | default dict) }}
{{- $_ := set .Values.monitoring "labels" (.Values.monitoring.labels | default dict) }}
{{- end }}

{{/* A CronJob's name may have 52 characters, and it adds "-index". */}}
{{- define "perftrends.name" -}}
{{ ternary .Release.Name (print .Release.Name "-perftrends") (contains "perftrends" .Release.Name) | trunc 46 | trimSuffix "-" }}
{{- end }}

{{/* The `job` label of this release's metrics and alerts. */}}
{{- define "perftrends.job" -}}
{{ .Release.Namespace }}/{{ include "perftrends.name" . }}
{{- end }}

{{- define "perftrends.uid" -}}
{{ dig "alerts" "datasourceUid" (include "perftrends.name" . | trunc 40) .Values.config }}
{{- end }}

{{- define "perftrends.labels" -}}
app.kubernetes.io/name: perftrends
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "perftrends.metadata" -}}
name: {{ include "perftrends.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "perftrends.labels" . | nindent 2 }}
{{- end }}

{{/* A hidden folder is no part of the index, and is never served. */}}
{{- define "perftrends.clone" }}/index/.clone{{ end }}

{{/* For `serve`, or else for each shard. */}}
{{- define "perftrends.indexingArgs" -}}
{{- range .Values.jobs }}
- {{ print "--job=" . | quote }}
{{- end }}
{{- if .Values.repo.url }}
- --repo={{ include "perftrends.clone" . }}
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{- define "perftrends.podDefaults" -}}
automountServiceAccountToken: false
securityContext:
  runAsNonRoot: true
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
volumes:
  - name: index
    persistentVolumeClaim:
      claimName: {{ .Values.volume.existingClaim | default (print (include "perftrends.name" .) "-index") | quote }}
  - name: config
    configMap:
      name: {{ include "perftrends.name" . }}
  - name: triage
    emptyDir: {}
{{- end }}

{{- define "perftrends.pod" -}}
{{ mergeOverwrite (include "perftrends.podDefaults" . | fromYaml) .Values.pod | toYaml }}
{{- end }}

{{- define "perftrends.container" -}}
image: {{ quote .Values.image }}
{{- with .Values.envSecret }}
envFrom:
  - secretRef:
      name: {{ quote . }}
{{- end }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
volumeMounts:
  - { name: index, mountPath: /index }
  - { name: config, mountPath: /etc/perftrends, readOnly: true }
  - { name: triage, mountPath: /triage }
{{- end }}

{{/* It has no limit on memory, since the first fetch of a large repository takes far more than the others. */}}
{{- define "perftrends.fetcher" -}}
{{ include "perftrends.container" . }}
command: [sh, /etc/perftrends/fetch.sh]
resources:
  requests: { cpu: 10m, memory: 64Mi }
env:
  - { name: REPO_URL, value: {{ quote .Values.repo.url }} }
  - { name: REPO_BRANCH, value: {{ quote .Values.repo.branch }} }
  - { name: REPO_DIR, value: {{ include "perftrends.clone" . }} }
  - { name: TRIAGE_URL, value: {{ quote .Values.triage.url }} }
  - { name: TRIAGE_BRANCH, value: {{ quote .Values.triage.branch }} }
  - { name: TRIAGE_PATH, value: {{ quote .Values.triage.path }} }
  - { name: TRIAGE_FILE, value: /triage/triage.yml }
{{- end }}
