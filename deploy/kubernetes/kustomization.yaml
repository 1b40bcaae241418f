# A farm in the namespace mlird: see docs/operations/farm.md. It needs ./secrets, from ../make-secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mlird

resources:
  - namespace.yaml
  - server.yaml
  - proxy.yaml
  - redis.yaml
  - network-policy.yaml
  - ../haproxy
  - ../redis

images:
  - name: mlird-server
    newName: registry.example.com/mlird-server
    newTag: latest

# Servers read tokens and certificates again by themselves. With fixed names, a
# change to those restarts nothing.
secretGenerator:
  - name: mlird-tls
    type: kubernetes.io/tls
    files: [secrets/tls/tls.crt, secrets/tls/tls.key, secrets/tls/ca.crt]
    options: {disableNameSuffixHash: true}
  - name: mlird-tokens
    files: [secrets/tokens/tokens]
    options: {disableNameSuffixHash: true}
  - name: mlird-redis
    files: [secrets/redis/password, secrets/redis/auth.conf]
