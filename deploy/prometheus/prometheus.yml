# For deploy/compose. Elsewhere, scrape the servers' --http port as the job "mlird",
# and on Kubernetes give them the label "pod".
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: mlird
    dns_sd_configs:
      - {names: [server], type: A, port: 7448, refresh_interval: 15s}
  - job_name: mlird-proxy
    # Leaves out the places in haproxy.cfg that no server fills.
    params: {no-maint: [""]}
    static_configs:
      - targets: ["proxy:8404"]
