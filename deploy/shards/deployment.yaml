apiVersion: apps/v1
kind: Deployment
metadata:
  name: perftrends
spec:
  replicas: 1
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
            # With the index as its own source, nothing is indexed here.
            - /index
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
        - name: index
          persistentVolumeClaim:
            claimName: perftrends-index
        - name: config
          configMap:
            name: perftrends
