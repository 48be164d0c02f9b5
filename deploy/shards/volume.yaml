# Every shard writes here and `serve` reads, so the storage class must allow many nodes at once, as NFS does.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: perftrends-index
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 100Gi
