# For `promtool test rules`. Samples are a minute apart.
rule_files: [alerts.yml]

tests:
  - name: a healthy farm, with many compile errors and a server that drains
    interval: 1m
    input_series:
      - {series: 'up{job="mlird",instance="a"}', values: 1x30}
      - {series: 'mlird_ready{instance="a"}', values: 1x30}
      - {series: 'mlird_ready{instance="b"}', values: 1x27 0 0 0}
      - {series: 'mlird_jobs_total{outcome="ok"}', values: 0+100x30}
      - {series: 'mlird_jobs_total{outcome="error"}', values: 0+100x30}
      - {series: 'mlird_jobs_total{outcome="crash"}', values: 0+3x30}
      - {series: mlird_job_wait_seconds_sum, values: 0+900x30}
      - {series: mlird_job_wait_seconds_count, values: 0+100x30}
      - {series: mlird_redis_errors_total, values: 0x26 4 4 4 4}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 30m, exp_samples: []}

  - name: every server has vanished
    interval: 1m
    alert_rule_test:
      - alertname: MlirdNoServerReady
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No server takes jobs.}

  - name: under Compose, one of three servers stops or is scaled away after 20 minutes
    interval: 1m
    input_series:
      - {series: 'up{job="mlird",instance="a"}', values: 1x90}
      - {series: 'up{job="mlird",instance="b"}', values: 1x90}
      - {series: 'up{job="mlird",instance="c"}', values: 1x19 0 stale}
    alert_rule_test:
      - {alertname: MlirdServerGone, eval_time: 24m, exp_alerts: []}
      - alertname: MlirdServerGone
        eval_time: 27m
        exp_alerts: &one-gone
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Servers gone in the past hour: 1. Start them, unless you scaled down."}
      - {alertname: MlirdServerGone, eval_time: 75m, exp_alerts: *one-gone}
      - {alertname: MlirdServerGone, eval_time: 82m, exp_alerts: []}

  - name: a stopped server comes back at another address
    interval: 1m
    input_series:
      - {series: 'up{job="mlird",instance="a"}', values: 1x40}
      - {series: 'up{job="mlird",instance="b"}', values: 1x10 stale}
      - {series: 'up{job="mlird",instance="c"}', values: _x20 1x20}
    alert_rule_test:
      - {alertname: MlirdServerGone, eval_time: 19m, exp_alerts: *one-gone}
      - {alertname: MlirdServerGone, eval_time: 21m, exp_alerts: []}

  - name: an upgrade, in which the old and the new address overlap
    interval: 1m
    input_series:
      - {series: 'up{job="mlird",instance="a"}', values: 1x20 0 stale}
      - {series: 'up{job="mlird",instance="b"}', values: _x20 1x20}
    alert_rule_test:
      - {alertname: MlirdServerGone, eval_time: 30m, exp_alerts: []}

  - name: Kubernetes scales down
    interval: 1m
    input_series:
      - {series: 'up{job="mlird",instance="a",pod="a"}', values: 1x30}
      - {series: 'up{job="mlird",instance="b",pod="b"}', values: 1x19 stale}
    alert_rule_test:
      - {alertname: MlirdServerGone, eval_time: 30m, exp_alerts: []}

  - name: a farm in trouble
    interval: 1m
    input_series:
      - {series: 'up{job="mlird",instance="a"}', values: 0x30}
      - {series: 'mlird_ready{instance="b"}', values: 0x30}
      - {series: 'mlird_jobs_total{outcome="ok"}', values: 0+100x30}
      - {series: 'mlird_jobs_total{outcome="crash"}', values: 0+3x30}
      - {series: 'mlird_jobs_total{outcome="limit"}', values: 0+1x30}
      - {series: mlird_job_wait_seconds_sum, values: 0+1100x30}
      - {series: mlird_job_wait_seconds_count, values: 0+100x30}
      - {series: mlird_redis_errors_total, values: 0+1x30}
    alert_rule_test:
      - alertname: MlirdNoServerReady
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No server takes jobs.}
      - alertname: MlirdServerNotReady
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: mlird, instance: a}
            exp_annotations: {summary: "a is down, or has no worker."}
          - exp_labels: {severity: warning, instance: b}
            exp_annotations: {summary: "b is down, or has no worker."}
      - alertname: MlirdJobsWait
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Jobs wait over 10 s on average. Add servers.}
      - alertname: MlirdJobsFail
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, outcome: crash}
            exp_annotations: {summary: "Over 2% of jobs end in a crash. The servers' logs name them."}
      - alertname: MlirdRedisFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Redis is failing, so servers do not share results."}
