{{- $this := dict "root" $ "service" "migrate" }}
{{- $postgres := .Values.postgres }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
  annotations:
    # No service's role may change the schema, so this runs before any new pod. One that failed stays, for its log.
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 1
  template:
    metadata:
      labels:
        {{- include "muster.selector" $this | nindent 8 }}
    spec:
      {{- include "muster.pod" $ | nindent 6 }}
      {{- include "muster.placement" .Values.services.gateway | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          image: {{ quote .Values.images.services }}
          imagePullPolicy: {{ .Values.images.pullPolicy }}
          args: [migrate, --wait, "30"]
          env:
            {{- /* Outside the URL, it may have any character. */}}
            {{- include "muster.fromSecret" (list "PGPASSWORD" $postgres.passwordSecret.name $postgres.passwordSecret.key) | nindent 12 }}
            {{- range without (keys .Values.services | sortAlpha) "tool-runner" }}
            {{- $prefix := printf "MUSTER_%s" (replace "-" "_" . | upper) }}
            {{- include "muster.databaseLogin" (dict "root" $ "service" . "prefix" $prefix) | nindent 12 }}
            {{- end }}
            {{- $url := include "muster.databaseUrl" (dict "root" $ "user" (urlquery $postgres.owner)) }}
            {{- include "muster.variables" (dict "MUSTER_DATABASE_URL" $url "NODE_EXTRA_CA_CERTS" (include "muster.caFile" $)) | trim | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.services.gateway.resources }}
          securityContext:
            {{- include "muster.confined" $ | nindent 12 }}
          volumeMounts:
            {{- include "muster.volumeMounts" $ | nindent 12 }}
      volumes:
        {{- include "muster.volumes" $ | nindent 8 }}
