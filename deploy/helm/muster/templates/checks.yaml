{{- /* What the schema cannot say, or not in words that help. All problems are told at once. */}}
{{- $problems := list }}
{{- $required := dict
  "images.services" (list .Values.images.services "the image of the Dockerfile's target services")
  "images.runner" (list .Values.images.runner "the image of the Dockerfile's target runner")
  "publicUrl" (list .Values.publicUrl "the address that people use, such as https://muster.example.com")
  "postgres.host" (list .Values.postgres.host "the host of Postgres 15 or later")
  "postgres.passwordSecret.name" (list .Values.postgres.passwordSecret.name "the Secret with the password of postgres.owner")
  "redis.host" (list .Values.redis.host "the host of Redis 7 or later, or of Valkey")
  "nats.hosts" (list .Values.nats.hosts "the hosts of NATS 2.9 or later")
  "s3.url" (list .Values.s3.url "the bucket, as s3://BUCKET or s3://BUCKET/PREFIX")
}}
{{- if .Values.ingress.enabled }}
{{- $_ := set $required "ingress.trustedProxies" (list .Values.ingress.trustedProxies "the ranges that the ingress's requests come from, or all people will share one address and its limits on signing in") }}
{{- if .Values.networkPolicy.enabled }}
{{- $_ := set $required "networkPolicy.gatewayFrom" (list .Values.networkPolicy.gatewayFrom "the peers that the ingress's requests come from, or none will reach the gateway") }}
{{- end }}
{{- end }}
{{- range $name, $one := $required }}
{{- if not (first $one) }}
{{- $problems = append $problems (printf "Set %s to %s." $name (last $one)) }}
{{- end }}
{{- end }}

{{- $settings := keys .Values.settings }}
{{- range $service, $own := .Values.services }}
{{- $settings = concat $settings (keys ($own.settings | default dict)) }}
{{- if and (include "muster.isAutoscaled" (dict "root" $ "service" $service)) (gt (int $own.replicas) (int (get $.Values.autoscaling $service).maxReplicas)) }}
{{- $problems = append $problems (printf "autoscaling.%s.maxReplicas is below services.%s.replicas." $service $service) }}
{{- end }}
{{- end }}
{{- range uniq $settings | sortAlpha }}
{{- if regexMatch "^MUSTER_((DATABASE|REDIS|NATS|S3|HEALTH)_.*|SECRET_KEY|ADMIN_TOKEN|DRAIN_SECONDS|HOST|PORT|PUBLIC_URL|PREVIEW_DOMAIN|TRUSTED_PROXIES|DATA_DIR)$" . }}
{{- $problems = append $problems (printf "Take %s out of settings: the chart sets it from its other values and its Secrets." .) }}
{{- end }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- range include "muster.runnerPorts" . | fromJsonArray }}
{{- /* A policy sees the port behind a Service, which is usually the server's own. */}}
{{- if has (int .) (list (int $.Values.postgres.port) (int $.Values.redis.port) 5432 6379) }}
{{- $problems = append $problems (printf "Tool-runners could reach Postgres or Redis on port %d. Take it out of networkPolicy.runnerPorts, or give that server another port." (int .)) }}
{{- end }}
{{- end }}
{{- end }}

{{- if $problems }}
{{- fail (printf "\n- %s" (join "\n- " $problems)) }}
{{- end }}
