apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - statefulSet.yaml
  - service.yaml

# `serve` notices a changed config, so it keeps its name and the pod keeps running.
configMapGenerator:
  - name: perftrends
    files: [perftrends.yml]
    options:
      disableNameSuffixHash: true

# Build the Dockerfile's `serve` target, push it, and name it here.
images:
  - name: perftrends
    newName: registry.example.com/perftrends
    newTag: 1.0.0
