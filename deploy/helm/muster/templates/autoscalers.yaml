{{- range $service, $own := .Values.services }}
{{- $this := dict "root" $ "service" $service }}
{{- if include "muster.isAutoscaled" $this }}
{{- $targets := get $.Values.autoscaling $service }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "muster.name" $this }} }
  minReplicas: {{ max 1 $own.replicas }}
  maxReplicas: {{ $targets.maxReplicas }}
  metrics:
    - type: Pods
      pods:
        metric: { name: muster_{{ eq $service "tool-runner" | ternary "runner" "worker" }}_load }
        target: { type: AverageValue, averageValue: {{ mulf $targets.load 1000 | int }}m }
    {{- if eq $service "agent-worker" }}
    # The queue asks for more workers. Once it is empty, their load keeps them.
    - type: External
      external:
        metric: { name: muster_queue_oldest_seconds }
        target: { type: Value, value: "{{ $targets.queueSeconds }}" }
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $targets.cpuPercent }} }
    {{- end }}
  behavior:
    # A queue's age goes on rising while new pods start, so it would otherwise ask for the most at once.
    scaleUp:
      policies:
        - { type: Percent, value: 50, periodSeconds: 60 }
        - { type: Pods, value: 2, periodSeconds: 60 }
    scaleDown:
      stabilizationWindowSeconds: {{ $targets.scaleDownAfterSeconds }}
      policies:
        - { type: Pods, value: 1, periodSeconds: 120 }
{{- end }}
{{- end }}
