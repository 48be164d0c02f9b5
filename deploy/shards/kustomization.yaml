# For a fleet that outgrows one pod: an indexed Job does the indexing, and `serve` only serves and judges.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - volume.yaml
  - indexJob.yaml
  - deployment.yaml
  - service.yaml

configMapGenerator:
  - name: perftrends
    files: [perftrends.yml]
    options:
      disableNameSuffixHash: true

images:
  - name: perftrends
    newName: registry.example.com/perftrends
    newTag: 1.0.0
