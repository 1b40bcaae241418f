apiVersion: v1
kind: Namespace
metadata:
  name: mlird
  labels:
    pod-security.kubernetes.io/enforce: restricted
