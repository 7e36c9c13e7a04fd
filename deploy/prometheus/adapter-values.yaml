# Values for the chart prometheus-adapter, which serves these metrics to Muster's autoscalers.
# See docs/guides/kubernetes.md#autoscaling.
rules:
  custom:
    - seriesQuery: '{__name__=~"muster_(worker|runner)_load", namespace!="", pod!=""}'
      resources:
        overrides:
          namespace: { resource: namespace }
          pod: { resource: pod }
      metricsQuery: max by (<<.GroupBy>>) (avg_over_time(<<.Series>>{<<.LabelMatchers>>}[2m]))
  external:
    - seriesQuery: 'muster_queue_oldest_seconds{namespace!=""}'
      resources:
        overrides:
          namespace: { resource: namespace }
      # Every gateway reports the same queue, and an autoscaler would add them up. The filter drops NaN.
      metricsQuery: max(<<.Series>>{<<.LabelMatchers>>} >= 0)
