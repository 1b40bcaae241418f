# Nothing passes but DNS and what the policies below allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mlird-proxy
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mlird-proxy}
  policyTypes: [Ingress, Egress]
  ingress:
    # For clients outside the cluster, add an ipBlock here.
    - from:
        - namespaceSelector:
            matchLabels: {mlird-client: "true"}
      ports: [{port: 7447}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 8404}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mlird-server}
      ports: [{port: 7447}, {port: 7448}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mlird-server
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mlird-server}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mlird-proxy}
      ports: [{port: 7447}, {port: 7448}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 7448}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mlird-redis}
      ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mlird-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mlird-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mlird-server}
      ports: [{port: 6379}]
