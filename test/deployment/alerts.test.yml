# For `promtool test rules`. Each case lists all that is firing at one time.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m
tests:
  - name: one worker of two, one death, a few failures and a moment's outage of the bucket wake nobody
    interval: 1m
    input_series:
      - &gateway { series: 'up{job="muster", service="gateway"}', values: 1x60 }
      - &worker { series: 'up{job="muster", service="agent-worker"}', values: 1x60 }
      - &runner { series: 'up{job="muster", service="tool-runner"}', values: 1x60 }
      - &ledger { series: 'up{job="muster", service="ledger"}', values: 1x60 }
      - { series: 'up{job="muster", service="agent-worker", instance="b"}', values: 0x60 }
      - { series: 'muster_queue_depth{job="muster"}', values: 0x60 }
      - { series: 'muster_takeovers_total{job="muster"}', values: 0x10 200x50 }
      - { series: 'muster_turns_total{job="muster", status="failed"}', values: 0x10 2x50 }
      - { series: 'muster_blob_errors_total{job="muster"}', values: 0x10 50x50 }
      - { series: 'muster_runner_load{job="muster", instance="a"}', values: 1x60 }
      - { series: 'muster_runner_load{job="muster", instance="b"}', values: 0.2x60 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: [] }

  - name: no tool-runner answers, no worker is left, and a gateway cannot read Postgres
    interval: 1m
    input_series:
      - *gateway
      - *ledger
      - { series: 'up{job="muster", service="tool-runner"}', values: 0x60 }
      - { series: 'muster_queue_depth{job="muster"}', values: 0 NaN NaN NaN NaN NaN }
    promql_expr_test:
      - expr: &firing count by (alertname, service, model) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="MusterServiceDown", service="tool-runner"}', value: 1 }
          - { labels: '{alertname="MusterServiceDown", service="agent-worker"}', value: 1 }
          - { labels: '{alertname="MusterDatabaseUnreadable"}', value: 1 }

  - name: every other alert fires on a lasting fault
    interval: 1m
    input_series:
      - *gateway
      - *worker
      - *runner
      - *ledger
      - { series: 'muster_queue_oldest_seconds{job="muster"}', values: 0+60x60 }
      - { series: 'muster_sandbox_broken{job="muster"}', values: 1x60 }
      - { series: 'muster_blob_errors_total{job="muster"}', values: 0+3x60 }
      - { series: 'muster_http_request_seconds_count{job="muster", status="503"}', values: 0+10x60 }
      - { series: 'muster_http_request_seconds_count{job="muster", status="200"}', values: 0+50x60 }
      - { series: 'muster_turns_total{job="muster", status="failed"}', values: 0+1x60 }
      - { series: 'muster_turns_total{job="muster", status="completed"}', values: 0+1x60 }
      - { series: 'muster_model_calls_total{job="muster", model="p/bad", finish="error"}', values: 0+2x60 }
      - { series: 'muster_model_calls_total{job="muster", model="p/busy", finish="error"}', values: 0+2x60 }
      - { series: 'muster_model_calls_total{job="muster", model="p/busy", finish="stop"}', values: 0+100x60 }
      - { series: 'muster_takeovers_total{job="muster"}', values: 0+1x60 }
      - { series: 'muster_runner_load{job="muster"}', values: 0.95x60 }
      - { series: 'muster_runner_disk_free_bytes{job="muster"}', values: 1000000000x60 }
      - { series: 'muster_scheduler_silent_seconds{job="muster"}', values: 0+60x60 }
      - { series: 'muster_jobs_total{job="muster", name="index-sessions", status="failed"}', values: 0+6x60 }
      - { series: 'muster_ledger_lag_seconds{job="muster"}', values: 0+60x60 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="MusterQueueStuck"}', value: 1 }
          - { labels: '{alertname="MusterSandboxBroken"}', value: 1 }
          - { labels: '{alertname="MusterBucketFailing"}', value: 1 }
          - { labels: '{alertname="MusterRequestsFailing"}', value: 1 }
          - { labels: '{alertname="MusterTurnsFailing"}', value: 1 }
          - { labels: '{alertname="MusterModelFailing", model="p/bad"}', value: 1 }
          - { labels: '{alertname="MusterWorkersDying"}', value: 1 }
          - { labels: '{alertname="MusterRunnersFull"}', value: 1 }
          - { labels: '{alertname="MusterRunnerDiskLow"}', value: 1 }
          - { labels: '{alertname="MusterSchedulerSilent"}', value: 1 }
          - { labels: '{alertname="MusterJobFailing"}', value: 1 }
          - { labels: '{alertname="MusterLedgerBehind"}', value: 1 }
