{{/* Those that take `root` and `service` are called with a dict of the two. */}}

{{- define "muster.name" -}}
{{ .root.Release.Name }}-{{ .service }}
{{- end }}

{{- define "muster.runnerNamespace" -}}
{{ .Values.runners.namespace | default (printf "%s-runners" .Release.Namespace) }}
{{- end }}

{{- define "muster.selector" -}}
app.kubernetes.io/name: muster
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .service }}
{{- end }}

{{- define "muster.metadata" -}}
name: {{ include "muster.name" . }}
namespace: {{ eq .service "tool-runner" | ternary (include "muster.runnerNamespace" .root) .root.Release.Namespace | quote }}
labels:
  {{- include "muster.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{- define "muster.isAutoscaled" -}}
{{ if and .root.Values.autoscaling.enabled (hasKey .root.Values.autoscaling .service) }}true{{ end }}
{{- end }}

{{/* What every pod has. */}}
{{- define "muster.pod" -}}
automountServiceAccountToken: false
# A Service called muster would otherwise set MUSTER_PORT.
enableServiceLinks: false
# The pause container is then process 1. It reaps orphans, and a stuck service can kill itself, which process 1 cannot.
shareProcessNamespace: true
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
{{- with .Values.images.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "muster.confined" -}}
privileged: false
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end }}

{{- define "muster.volumes" -}}
- { name: data, emptyDir: {} }
- { name: tmp, emptyDir: {} }
- { name: home, emptyDir: {} }
{{- with .Values.caConfigMap }}
- { name: ca, configMap: { name: {{ quote . }} } }
{{- end }}
{{- end }}

{{- define "muster.volumeMounts" -}}
- { name: data, mountPath: /data }
- { name: tmp, mountPath: /tmp }
- { name: home, mountPath: /home/node }
{{- if .Values.caConfigMap }}
- { name: ca, mountPath: /run/ca, readOnly: true }
{{- end }}
{{- end }}

{{- define "muster.placement" -}}
{{- with pick . "nodeSelector" "tolerations" "affinity" }}
{{- toYaml . }}
{{- end }}
{{- end }}

{{/* The TCP ports that a tool-runner may connect to, as a JSON list. */}}
{{- define "muster.runnerPorts" -}}
{{- $endpoint := urlParse (.Values.s3.endpoint | default "https://s3") }}
{{- $s3 := regexFind ":[0-9]+$" $endpoint.host | trimPrefix ":" | default (eq $endpoint.scheme "https" | ternary 443 80) }}
{{- $ports := list }}
{{- range concat (list 53 .Values.nats.port $s3) .Values.networkPolicy.runnerPorts }}
{{- $ports = append $ports (int .) }}
{{- end }}
{{- uniq $ports | toJson }}
{{- end }}
