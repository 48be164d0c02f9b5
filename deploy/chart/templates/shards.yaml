{{- include "perftrends.checkValues" . -}}
{{- if gt (int .Values.shards) 1 -}}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "perftrends.name" . }}-index
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "perftrends.labels" . | nindent 4 }}
spec:
  schedule: {{ quote .Values.shardSchedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: {{ .Values.shards }}
      parallelism: {{ .Values.shards }}
      # One shard's failures must not end the others.
      backoffLimitPerIndex: 1
      template:
        spec:
          restartPolicy: Never
          {{- include "perftrends.pod" . | nindent 10 }}
          containers:
            - name: index
              {{- include "perftrends.container" . | nindent 14 }}
              args:
                - index
                - {{ quote .Values.source }}
                - /index
                - --shard=$(JOB_COMPLETION_INDEX)/{{ .Values.shards }}
                - --config=/etc/perftrends/perftrends.yml
                {{- include "perftrends.indexingArgs" . | indent 16 }}
              resources: {{- toYaml .Values.resources | nindent 16 }}
{{- end }}
