{{- range $service, $own := .Values.services }}
{{- $this := dict "root" $ "service" $service }}
{{- $isRunner := eq $service "tool-runner" }}
{{- /* Proxies learn only after a moment that a gateway is stopping, and it takes no connection once it knows. */}}
{{- $preStopSeconds := eq $service "gateway" | ternary 5 0 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
  {{- with $own.serviceAccountAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
spec:
  {{- if not (include "muster.isAutoscaled" $this) }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  selector:
    matchLabels:
      {{- include "muster.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "muster.selector" $this | nindent 8 }}
      {{- with $own.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "muster.pod" $ | nindent 6 }}
      {{- include "muster.placement" $own | nindent 6 }}
      serviceAccountName: {{ include "muster.name" $this }}
      {{- /* After its drain a tool-runner hands its working copies on. It ends itself 120 s after the signal at the latest. */}}
      terminationGracePeriodSeconds: {{ ternary 125 (add $preStopSeconds $.Values.drainSeconds 20) $isRunner }}
      {{- if $isRunner }}
      # An unmasked /proc is allowed only in a user namespace.
      hostUsers: false
      {{- with $.Values.runners.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "muster.selector" $this | nindent 14 }}
      containers:
        - name: {{ $service }}
          image: {{ ternary $.Values.images.runner $.Values.images.services $isRunner | quote }}
          imagePullPolicy: {{ $.Values.images.pullPolicy }}
          args: [serve, {{ $service }}]
          env:
            {{- include "muster.env" $this | trim | nindent 12 }}
          {{- with $own.envFromSecrets }}
          envFrom:
            {{- range . }}
            - secretRef: { name: {{ quote . }} }
            {{- end }}
          {{- end }}
          ports:
            - { name: metrics, containerPort: 7421 }
            {{- if eq $service "gateway" }}
            - { name: http, containerPort: 7420 }
            {{- end }}
          # The port opens once the service has reached its servers. No probe asks for /readyz, which would take the
          # console away whenever a turn could not run.
          startupProbe:
            httpGet: { port: metrics, path: / }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          readinessProbe:
            httpGet: {{ eq $service "gateway" | ternary "{ port: http, path: /healthz }" "{ port: metrics, path: / }" }}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { port: metrics, path: / }
            timeoutSeconds: 10
            failureThreshold: 6
          {{- if $preStopSeconds }}
          lifecycle:
            preStop:
              sleep: { seconds: {{ $preStopSeconds }} }
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson $own.resources }}
          securityContext:
            {{- include "muster.confined" $ | nindent 12 }}
            {{- if $isRunner }}
            # The kernel mounts a sandbox's own /proc only if nothing covers a part of the container's.
            procMount: Unmasked
            seccompProfile: {{ toJson $.Values.runners.seccompProfile }}
            appArmorProfile: {{ toJson $.Values.runners.appArmorProfile }}
            {{- end }}
          volumeMounts:
            {{- include "muster.volumeMounts" $ | nindent 12 }}
            {{- range $own.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- include "muster.volumes" $ | nindent 8 }}
        {{- range $own.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "muster.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "muster.selector" $this | nindent 6 }}
{{- end }}
