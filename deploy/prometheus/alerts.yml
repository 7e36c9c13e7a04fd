# See docs/guides/monitoring.md#alerts. Targets need the labels job="muster" and service.
groups:
  - name: muster
    rules:
      - alert: MusterServiceDown
        expr: >-
          max by (job, service) (up{job="muster", service=~"gateway|agent-worker|tool-runner"}) == 0
          or absent(up{job="muster", service="gateway"})
          or absent(up{job="muster", service="agent-worker"})
          or absent(up{job="muster", service="tool-runner"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.service }} answers, so turns cannot run.
          description: Read its log. A service that cannot start names the setting or the server at fault.

      - alert: MusterDatabaseUnreadable
        # NaN is the only value that differs from itself.
        expr: count by (job) (muster_queue_depth != muster_queue_depth)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A gateway cannot read from Postgres.
          description: Check Postgres and its limit on connections. Open turns resume once it is back.

      - alert: MusterQueueStuck
        expr: max by (job) (muster_queue_oldest_seconds) > 30
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A session has waited {{ $value | humanizeDuration }} for a worker.
          description: If muster_worker_load is near 1, add workers. If not, check that the workers reach NATS and Postgres.

      - alert: MusterSandboxBroken
        expr: muster_sandbox_broken == 1
        labels: { severity: critical }
        annotations:
          summary: The tool-runner {{ $labels.instance }} refuses every command.
          description: The first lines of its log say why the sandbox does not work, and what to change.

      - alert: MusterBucketFailing
        expr: sum by (job) (increase(muster_blob_errors_total[3m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Requests to the bucket keep failing.
          description: Check the store and Muster's keys for it. Snapshots and attachments cannot be saved meanwhile.

      - alert: MusterRequestsFailing
        expr: >-
          sum by (job) (rate(muster_http_request_seconds_count{status=~"5.."}[5m]))
          / sum by (job) (rate(muster_http_request_seconds_count[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the gateway's answers are server errors."
          description: A 503 means that a service or a server is away. The gateway logs the cause of each 500.

      - alert: MusterTurnsFailing
        expr: >-
          sum by (job) (increase(muster_turns_total{status="failed"}[15m])) >= 5
          and sum by (job) (rate(muster_turns_total{status="failed"}[15m]))
          / sum by (job) (rate(muster_turns_total[15m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a quarter of the turns fail.
          description: The workers' lines "turn finished" lead to the turns, and each turn has its error.

      - alert: MusterModelFailing
        expr: >-
          sum by (job, model) (increase(muster_model_calls_total{finish="error"}[10m])) >= 5
          and sum by (job, model) (rate(muster_model_calls_total{finish="error"}[10m]))
          / sum by (job, model) (rate(muster_model_calls_total[10m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a quarter of the calls to {{ $labels.model }} fail.
          description: Run `muster provider test` on its provider.

      - alert: MusterWorkersDying
        # One death hands over many sessions at once, so this counts the minutes that had a takeover.
        expr: count_over_time((sum by (job) (increase(muster_takeovers_total[2m])) > 0)[30m:1m]) > 5
        labels: { severity: warning }
        annotations:
          summary: Workers keep dying or stalling.
          description: Look for kills for want of memory, and for a grace period that is shorter than MUSTER_DRAIN_SECONDS.

      - alert: MusterRunnersFull
        expr: min by (job) (muster_runner_load) > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Every tool-runner is nearly full.
          description: Add tool-runners, or give them larger machines.

      - alert: MusterRunnerDiskLow
        expr: muster_runner_disk_free_bytes < 5 * 2^30
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The tool-runner {{ $labels.instance }} has {{ $value | humanize1024 }}B of disk left.
          description: Give it a larger disk, or have idle working copies removed sooner.

      - alert: MusterSchedulerSilent
        expr: max by (job) (muster_scheduler_silent_seconds) > 15
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: No scheduler has been active for {{ $value | humanizeDuration }}.
          description: Schedules do not run and webhooks are not sent. Read the scheduler's log.

      - alert: MusterJobFailing
        expr: >-
          sum by (job, name) (increase(muster_jobs_total{status="failed"}[3h])) > 1
          unless sum by (job, name) (increase(muster_jobs_total{status="completed"}[3h])) > 0
        labels: { severity: warning }
        annotations:
          summary: The job {{ $labels.name }} keeps failing.
          description: The scheduler logs the cause.

      - alert: MusterLedgerBehind
        expr: max by (job) (muster_ledger_lag_seconds) > 300 or absent(up{job="muster", service="ledger"} == 1)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The ledger is down or behind.
          description: Turns and budgets go on, and no call is lost. Read the ledger's log.
