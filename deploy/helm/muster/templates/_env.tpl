{{/* Takes a list: the variable, the Secret and its key. */}}
{{- define "muster.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom: { secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }} } }
{{- end }}

{{/* Takes a dict of variables, and leaves out those that are empty. */}}
{{- define "muster.variables" -}}
{{- range $name, $value := . }}
{{- if ne (toString $value) "" }}
- name: {{ quote $name }}
  {{- /* Without toJson, a million would become 1e+06. */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes `root`, and `user` as it stands in a URL. */}}
{{- define "muster.databaseUrl" -}}
{{- $postgres := .root.Values.postgres -}}
postgres://{{ .user }}@{{ $postgres.host }}:{{ $postgres.port }}/{{ $postgres.database }}?sslmode={{ $postgres.sslMode }}
{{- end }}

{{/* A service's URL, as PREFIX_DATABASE_URL. Takes `root`, `service` and `prefix`. */}}
{{- define "muster.databaseLogin" -}}
{{- $password := printf "%s_DATABASE_PASSWORD" .prefix }}
{{- $user := printf "%s_%s:$(%s)" .root.Values.postgres.rolePrefix (replace "-" "_" .service) $password }}
{{- include "muster.fromSecret" (list $password (include "muster.name" .) "database-password") }}
- name: {{ .prefix }}_DATABASE_URL
  value: {{ include "muster.databaseUrl" (dict "root" .root "user" $user) | quote }}
{{- end }}

{{- define "muster.caFile" -}}
{{ if .Values.caConfigMap }}/run/ca/ca.crt{{ end }}
{{- end }}

{{/*
A service's credentials and settings. The kubelet puts each password into its URL. Their variables begin with MUSTER_,
since a provider's apiKeyEnv may name any other.
*/}}
{{- define "muster.env" -}}
{{- $values := .root.Values }}
{{- $secret := include "muster.name" . }}
{{- $env := dict "MUSTER_HEALTH_HOST" $values.listenAddress "MUSTER_HEALTH_PORT" 7421 "MUSTER_DRAIN_SECONDS" $values.drainSeconds }}
{{- $_ := set $env "NODE_EXTRA_CA_CERTS" (include "muster.caFile" .root) }}

{{- if ne .service "tool-runner" }}
{{ include "muster.databaseLogin" (dict "root" .root "service" .service "prefix" "MUSTER") }}
{{- end }}

{{- if has .service (list "gateway" "agent-worker" "scheduler") }}
{{ include "muster.fromSecret" (list "MUSTER_SECRET_KEY" $secret "secret-key") }}
{{- end }}

{{- if eq .service "scheduler" }}
{{- with $values.redis }}
{{- if .passwordSecret.name }}
{{ include "muster.fromSecret" (list "MUSTER_REDIS_PASSWORD" .passwordSecret.name .passwordSecret.key) }}
{{- end }}
{{- $user := empty .username | ternary "" (printf "%s@" (urlquery .username)) }}
{{- $_ := set $env "MUSTER_REDIS_URL" (printf "%s://%s%s:%d" (ternary "rediss" "redis" .tls) $user .host (int .port)) }}
{{- end }}
{{- else }}
{{ include "muster.fromSecret" (list "MUSTER_NATS_PASSWORD" $secret "nats-password") }}
{{- $urls := list }}
{{- range $values.nats.hosts }}
{{- $urls = append $urls (printf "%s://%s:$(MUSTER_NATS_PASSWORD)@%s:%d" (ternary "tls" "nats" $values.nats.tls) $.service . (int $values.nats.port)) }}
{{- end }}
{{- $_ := set $env "MUSTER_NATS_URL" (join "," $urls) }}
{{- end }}

{{- if ne .service "ledger" }}
{{- with $values.s3 }}
{{- if .keysSecret.name }}
{{ include "muster.fromSecret" (list "MUSTER_S3_ACCESS_KEY_ID" .keysSecret.name .keysSecret.idKey) }}
{{ include "muster.fromSecret" (list "MUSTER_S3_SECRET_ACCESS_KEY" .keysSecret.name .keysSecret.secretKey) }}
{{- end }}
{{- $env = merge $env (dict "MUSTER_S3_URL" .url "MUSTER_S3_ENDPOINT" .endpoint "MUSTER_S3_REGION" .region) }}
{{- end }}
{{- end }}

{{- if eq .service "gateway" }}
{{ include "muster.fromSecret" (list "MUSTER_ADMIN_TOKEN" $secret "admin-token") }}
{{- $env = merge $env (dict "MUSTER_HOST" $values.listenAddress "MUSTER_PUBLIC_URL" (trimSuffix "/" $values.publicUrl) "MUSTER_PREVIEW_DOMAIN" $values.previewDomain) }}
{{- $_ := set $env "MUSTER_TRUSTED_PROXIES" (join "," $values.ingress.trustedProxies) }}
{{- end }}

{{- include "muster.variables" $env }}
{{- include "muster.variables" (mergeOverwrite (dict) $values.settings ((get $values.services .service).settings | default dict)) }}
{{- end }}
