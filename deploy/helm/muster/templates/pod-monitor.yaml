{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.podMonitor.labels }}
spec:
  namespaceSelector:
    matchNames: {{ list .Release.Namespace (include "muster.runnerNamespace" .) | uniq | toJson }}
  selector:
    matchLabels:
      app.kubernetes.io/name: muster
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  podMetricsEndpoints:
    - port: metrics
      # The dashboard and the alert rules go by these two labels.
      relabelings:
        - { targetLabel: job, replacement: muster }
        - { targetLabel: service, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component] }
{{- end }}
