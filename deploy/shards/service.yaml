apiVersion: v1
kind: Service
metadata:
  name: perftrends
  labels:
    app.kubernetes.io/name: perftrends
spec:
  selector:
    app.kubernetes.io/name: perftrends
  ports:
    - name: http
      port: 8080
      targetPort: http
