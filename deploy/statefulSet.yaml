apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: perftrends
spec:
  serviceName: perftrends
  replicas: 1
  # Otherwise a pod that never gets ready, as with a mistyped source, blocks the update that would fix it.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: perftrends
  template:
    metadata:
      labels:
        app.kubernetes.io/name: perftrends
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: serve
          image: perftrends
          args:
            - serve
            - gs://kubernetes-ci-logs/logs
            - --job=ci-kubernetes-e2e-gce-scale-performance-5000
            - --job=ci-kubernetes-e2e-kops-aws-scale-amazonvpc-using-cl2
            - --index=/index
            - --listen=0.0.0.0:8080
            - --config=/etc/perftrends/perftrends.yml
          ports:
            - name: http
              containerPort: 8080
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 10
          resources:
            requests: { cpu: 200m, memory: 512Mi }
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
        - name: config
          configMap:
            name: perftrends
  # The index is also the archive of runs that the bucket has deleted.
  volumeClaimTemplates:
    - metadata:
        name: index
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
