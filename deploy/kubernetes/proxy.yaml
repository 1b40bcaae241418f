apiVersion: apps/v1
kind: Deployment
metadata:
  name: mlird-proxy
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: mlird-proxy}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mlird-proxy}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8404"
    spec:
      terminationGracePeriodSeconds: 75
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        fsGroup: 99
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: mlird-proxy}
      containers:
        - name: haproxy
          image: haproxy:2.6
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            # HAProxy does not use the search domains of resolv.conf.
            - {name: MLIRD_PROXY_SERVERS, value: "mlird-server.$(NAMESPACE).svc.cluster.local:7447"}
            - {name: MLIRD_PROXY_LISTEN, value: "0.0.0.0:7447"}
            - {name: MLIRD_PROXY_STATS, value: "0.0.0.0:8404"}
            - {name: MLIRD_PROXY_TLS, value: /secrets/tls}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          ports:
            - {name: grpc, containerPort: 7447}
            - {name: http, containerPort: 8404}
          readinessProbe:
            httpGet: {path: /livez, port: http}
            initialDelaySeconds: 3
          livenessProbe:
            httpGet: {path: /livez, port: http}
          lifecycle:
            # The Service stops sending connections before the port closes.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /usr/local/etc/haproxy, readOnly: true}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
      volumes:
        - name: config
          configMap: {name: mlird-proxy}
        - name: tls
          secret: {secretName: mlird-tls, defaultMode: 0440}
---
# What clients name in MLIRD_SERVER.
apiVersion: v1
kind: Service
metadata:
  name: mlird
spec:
  # Each proxy may pick other servers for a worker, so a client keeps to one proxy.
  sessionAffinity: ClientIP
  selector: {app.kubernetes.io/name: mlird-proxy}
  ports:
    - {name: grpc, port: 7447}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mlird-proxy
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mlird-proxy}
