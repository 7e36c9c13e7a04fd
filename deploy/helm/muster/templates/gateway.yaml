{{- $this := dict "root" $ "service" "gateway" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "muster.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: 7420, targetPort: http }
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $sites := list (dict "host" (urlParse $.Values.publicUrl).hostname "secret" .tlsSecret) }}
{{- if $.Values.previewDomain }}
{{- $sites = append $sites (dict "host" (printf "*.%s" $.Values.previewDomain) "secret" .previewTlsSecret) }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if hasPrefix "https:" $.Values.publicUrl }}
  tls:
    {{- range $sites }}
    - hosts: [{{ quote .host }}]
      {{- with .secret }}
      secretName: {{ quote . }}
      {{- end }}
    {{- end }}
  {{- end }}
  rules:
    {{- range $sites }}
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "muster.name" $this }}
                port: { name: http }
    {{- end }}
{{- end }}
{{- end }}
