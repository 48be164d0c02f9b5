apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - statefulSet.yaml
  - service.yaml

# A changed config gets a new name, which restarts the pod.
configMapGenerator:
  - name: perftrends
    files: [perftrends.yml]

# Build the Dockerfile's `serve` target, push it, and name it here.
images:
  - name: perftrends
    newName: registry.example.com/perftrends
    newTag: 1.0.0
