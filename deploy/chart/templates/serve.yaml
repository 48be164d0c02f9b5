{{- include "perftrends.checkValues" . -}}
{{- $fetches := or .Values.repo.url .Values.triage.url }}
{{- $isSharded := gt (int .Values.shards) 1 -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "perftrends.metadata" . | nindent 2 }}
spec:
  replicas: 1
  # A new pod cannot mount the volume while the old one has it.
  strategy:
    type: Recreate
  selector:
    matchLabels: {{- include "perftrends.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "perftrends.labels" . | nindent 8 }}
    spec:
      {{- include "perftrends.pod" . | nindent 6 }}
      {{- if $fetches }}
      initContainers:
        - name: first-fetch
          {{- include "perftrends.fetcher" . | nindent 10 }}
      {{- end }}
      containers:
        - name: serve
          {{- include "perftrends.container" . | nindent 10 }}
          args:
            - serve
            {{- /* With the index as its own source, nothing is indexed here. */}}
            - {{ ternary "/index" .Values.source $isSharded | quote }}
            - --index=/index
            - --listen=0.0.0.0:8080
            - --config=/etc/perftrends/perftrends.yml
            {{- if .Values.triage.url }}
            - --triage=/triage/triage.yml
            {{- end }}
            {{- if not $isSharded }}
            {{- include "perftrends.indexingArgs" . | indent 12 }}
            {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 10
          resources: {{- toYaml .Values.resources | nindent 12 }}
        {{- if $fetches }}
        - name: fetch
          {{- include "perftrends.fetcher" . | nindent 10 }}
          args: ['60']
        {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "perftrends.metadata" . | nindent 2 }}
spec:
  selector: {{- include "perftrends.labels" . | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
---
# `serve` notices a changed config, so the pod keeps running.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "perftrends.metadata" . | nindent 2 }}
data:
  {{- $links := dict "alerts" (dict "datasourceUid" (include "perftrends.uid" .)) }}
  perftrends.yml: {{ mergeOverwrite (ternary $links dict .Values.grafana.enabled) .Values.config | toYaml | quote }}
  fetch.sh: {{ .Files.Get "files/fetch.sh" | quote }}
{{- if not .Values.volume.existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "perftrends.name" . }}-index
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "perftrends.labels" . | nindent 4 }}
  annotations:
    # The index is also the archive of runs that the bucket has deleted.
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ ternary "ReadWriteMany" "ReadWriteOnce" $isSharded }}]
  {{- with .Values.volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .Values.volume.size }}
{{- end }}
