apiVersion: batch/v1
kind: CronJob
metadata:
  name: perftrends-index
spec:
  schedule: '*/10 * * * *'
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      # The N of --shard below.
      completions: 4
      parallelism: 4
      # One shard's failures must not end the others.
      backoffLimitPerIndex: 1
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 1000
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: index
              image: perftrends
              args:
                - index
                - gs://kubernetes-ci-logs/logs
                - /index
                - --job=ci-kubernetes-e2e-*scal*
                - --shard=$(JOB_COMPLETION_INDEX)/4
                - --config=/etc/perftrends/perftrends.yml
              resources:
                requests: { cpu: '1', memory: 512Mi }
                limits: { memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - { name: index, mountPath: /index }
                - { name: config, mountPath: /etc/perftrends, readOnly: true }
          volumes:
            - name: index
              persistentVolumeClaim:
                claimName: perftrends-index
            - name: config
              configMap:
                name: perftrends
