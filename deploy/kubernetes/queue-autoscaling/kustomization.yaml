# Also scales on the length of the queue. The cluster must serve mlird_queue_length
# through the custom metrics API, as prometheus-adapter does.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: HorizontalPodAutoscaler, name: mlird-server}
    patch: |
      - op: add
        path: /spec/metrics/-
        value:
          type: Pods
          pods:
            metric: {name: mlird_queue_length}
            target: {type: AverageValue, averageValue: "4"}
