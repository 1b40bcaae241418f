groups:
  - name: mlird
    rules:
      - alert: MlirdNoServerReady
        expr: absent(mlird_ready == 1)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: No server takes jobs.}

      - alert: MlirdServerNotReady
        expr: up{job="mlird"} == 0 or mlird_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is down, or has no worker."}

      - alert: MlirdServerGone
        # Under Compose, a server that stops leaves DNS, and its `up` vanishes.
        # So this compares with the most servers that lasted 5 minutes in the
        # past hour, which also ends the alert after scaling down. Kubernetes
        # replaces and scales its pods by itself, so they do not count.
        expr: >
          max_over_time(min_over_time(count(up{job="mlird",pod=""})[5m:1m])[1h:1m])
          - count(up{job="mlird",pod=""}) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Servers gone in the past hour: {{ $value }}. Start them, unless you scaled down."}

      - alert: MlirdJobsWait
        expr: sum(rate(mlird_job_wait_seconds_sum[5m])) / sum(rate(mlird_job_wait_seconds_count[5m])) > 10
        for: 15m
        labels: {severity: warning}
        annotations: {summary: Jobs wait over 10 s on average. Add servers.}

      - alert: MlirdJobsFail
        # Compile errors are the users' own, and do not count.
        expr: >
          sum by (outcome) (rate(mlird_jobs_total{outcome=~"crash|limit"}[10m]))
          / scalar(sum(rate(mlird_jobs_total[10m]))) > 0.02
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Over 2% of jobs end in a {{ $labels.outcome }}. The servers' logs name them."}

      - alert: MlirdRedisFailing
        expr: sum(rate(mlird_redis_errors_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Redis is failing, so servers do not share results."}
