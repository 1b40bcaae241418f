apiVersion: apps/v1
kind: Deployment
metadata:
  name: mlird-server
spec:
  # The autoscaler sets the replicas. The proxy gets time to find each new one.
  minReadySeconds: 30
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {app.kubernetes.io/name: mlird-server}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mlird-server}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7448"
    spec:
      terminationGracePeriodSeconds: 75
      # The pod's first process then reaps the jobs of a worker that died.
      shareProcessNamespace: true
      # Service links would set variables named MLIRD_SERVER_*, like the flags.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: mlird-server}
      containers:
        - name: server
          image: mlird-server
          args:
            - --listen=0.0.0.0:7447
            - --http=0.0.0.0:7448
            - --tls-cert=/secrets/tls/tls.crt
            - --tls-key=/secrets/tls/tls.key
            - --token-file=/secrets/tokens/tokens
            - --redis=redis://mlird-redis:6379
            - --redis-password-file=/secrets/redis/password
            - --log-format=json
            - --work-dir=/tmp
            - --drain-seconds=60
            # These and the resources below go together: see "Sizing" in docs/operations/farm.md.
            - --workers=2
            - --max-job-memory=2048M
            - --max-input=512M
            - --max-output=512M
            - --max-queue-bytes=1024M
            - --cache-memory=256M
            - --max-warm-workers=4
            - --store-dir=/var/cache/mlird-store
            - --store-size=4096M
          env:
            # The users who may upload a worker, separated by commas. By default, nobody.
            - {name: MLIRD_SERVER_ACCEPT_WORKERS, value: ""}
          resources:
            requests: {cpu: "2", memory: 7680Mi, ephemeral-storage: 8Gi}
            limits: {cpu: "2", memory: 7680Mi}
          ports:
            - {name: grpc, containerPort: 7447}
            - {name: http, containerPort: 7448}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: work, mountPath: /tmp}
            - {name: store, mountPath: /var/cache/mlird-store}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
            - {name: tokens, mountPath: /secrets/tokens, readOnly: true}
            - {name: redis, mountPath: /secrets/redis, readOnly: true}
      volumes:
        - name: work
          emptyDir: {sizeLimit: 3Gi}
        - name: store
          # A pod that exceeds this is evicted, so keep it above --store-size.
          emptyDir: {sizeLimit: 4608Mi}
        - name: tls
          secret: {secretName: mlird-tls, defaultMode: 0440}
        - name: tokens
          secret: {secretName: mlird-tokens, defaultMode: 0440}
        - name: redis
          secret: {secretName: mlird-redis, defaultMode: 0440}
---
# Headless: its name gives the proxy the address of every ready server.
apiVersion: v1
kind: Service
metadata:
  name: mlird-server
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: mlird-server}
  ports:
    - {name: grpc, port: 7447}
    - {name: http, port: 7448}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mlird-server
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mlird-server}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: mlird-server
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mlird-server}
  minReplicas: 3
  # haproxy.cfg has places for 64.
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 600}
