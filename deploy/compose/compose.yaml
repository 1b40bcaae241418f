# A farm on one machine: see docs/operations/farm.md. It needs ./secrets, from ../make-secrets.
name: mlird

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  # Docker's default seccomp profile stays: jobs can confine themselves under it.
  security_opt: ["no-new-privileges:true"]

x-tls: &tls
  {type: bind, source: ./secrets/tls, target: /secrets/tls, read_only: true, bind: {create_host_path: false}}
x-redis-password: &redis-password
  {type: bind, source: ./secrets/redis, target: /secrets/redis, read_only: true, bind: {create_host_path: false}}

services:
  proxy:
    <<: *confined
    image: haproxy:2.6
    environment:
      MLIRD_PROXY_SERVERS: server:7447
      MLIRD_PROXY_LISTEN: 0.0.0.0:7447
      MLIRD_PROXY_STATS: 0.0.0.0:8404
      MLIRD_PROXY_TLS: /secrets/tls
    ports: ["${MLIRD_PORT:-7447}:7447"]
    volumes:
      - ../haproxy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
      - *tls
    networks: [outside, farm]
    stop_grace_period: 75s

  server:
    <<: *confined
    image: ${MLIRD_IMAGE:-mlird-server}
    build: {context: ../.., target: server}
    command:
      - --listen=0.0.0.0:7447
      - --http=0.0.0.0:7448
      - --tls-cert=/secrets/tls/tls.crt
      - --tls-key=/secrets/tls/tls.key
      - --token-file=/secrets/tokens/tokens
      - --redis=redis://redis:6379
      - --redis-password-file=/secrets/redis/password
      - --log-format=json
      - --work-dir=/tmp
      - --drain-seconds=60
      # These and the limits below go together: see "Sizing" in docs/operations/farm.md.
      - --workers=2
      - --max-job-memory=2048M
      - --max-input=512M
      - --max-output=512M
      - --max-queue-bytes=1024M
      - --cache-memory=256M
      - --max-warm-workers=4
      - --store-dir=/var/cache/mlird-store
      - --store-size=4096M
    environment:
      # The users who may upload a worker, separated by commas. By default, nobody.
      MLIRD_SERVER_ACCEPT_WORKERS: ${MLIRD_ACCEPT_WORKERS:-}
    deploy:
      replicas: ${MLIRD_SERVERS:-3}
      resources:
        limits: {cpus: "2", memory: 7680M}
    # It reaps the jobs of a worker that died.
    init: true
    tmpfs: ["/tmp:mode=1777"]
    volumes:
      # It has no name, so each server gets its own. Only --store-size bounds it.
      - {type: volume, target: /var/cache/mlird-store}
      - *tls
      - *redis-password
      - {type: bind, source: ./secrets/tokens, target: /secrets/tokens, read_only: true, bind: {create_host_path: false}}
    networks: [farm, cache]
    stop_grace_period: 75s

  redis:
    <<: *confined
    image: redis:7.2
    user: redis
    command: [redis-server, /etc/redis/redis.conf, --include, /secrets/redis/auth.conf]
    deploy:
      resources:
        limits: {memory: 1536M}
    volumes:
      - ../redis/redis.conf:/etc/redis/redis.conf:ro
      - *redis-password
    networks: [cache]

  prometheus:
    <<: *confined
    image: prom/prometheus:v2.53.0
    # It has no password, so only this machine may see it.
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ../prometheus:/etc/prometheus:ro
      - metrics:/prometheus
    networks: [outside, farm]

networks:
  outside: {}
  farm: {internal: true}
  cache: {internal: true}

volumes:
  metrics: {}
