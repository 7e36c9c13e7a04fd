{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- $policy := . }}
{{- range $service, $_ := $.Values.services }}
{{- $this := dict "root" $ "service" $service }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "muster.selector" $this | nindent 6 }}
  policyTypes: [Ingress{{ if eq $service "tool-runner" }}, Egress{{ end }}]
  {{- /* A rule with no peers would admit everyone. */}}
  ingress:
    {{- with $policy.metricsFrom }}
    - from: {{ toJson . }}
      ports: [{ port: 7421 }]
    {{- end }}
    {{- if and (eq $service "gateway") $policy.gatewayFrom }}
    - from: {{ toJson $policy.gatewayFrom }}
      ports: [{ port: 7420 }]
    {{- end }}
  {{- if eq $service "tool-runner" }}
  # By port, since a managed Postgres or Redis has addresses that a chart cannot know.
  egress:
    - ports:
        - { port: 53, protocol: UDP }
        {{- range include "muster.runnerPorts" $ | fromJsonArray }}
        - { port: {{ . }}, protocol: TCP }
        {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
