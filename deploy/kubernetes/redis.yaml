# One replica and no storage: losing it costs only cache misses.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mlird-redis
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mlird-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mlird-redis}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.2
          args: [redis-server, /etc/redis/redis.conf, --include, /secrets/redis/auth.conf]
          resources:
            requests: {cpu: 250m, memory: 1536Mi}
            limits: {memory: 1536Mi}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
          livenessProbe:
            tcpSocket: {port: redis}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/redis, readOnly: true}
            - {name: password, mountPath: /secrets/redis, readOnly: true}
      volumes:
        - name: config
          configMap: {name: mlird-redis}
        - name: password
          secret: {secretName: mlird-redis, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata:
  name: mlird-redis
spec:
  selector: {app.kubernetes.io/name: mlird-redis}
  ports:
    - {name: redis, port: 6379}
