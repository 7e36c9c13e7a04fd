# See docs/guides/kubernetes.md. Credentials never go here: values only name the Secrets that hold them.

images:
  # Required: the two targets of the Dockerfile, in your own registry.
  services: ""
  runner: ""
  pullPolicy: IfNotPresent
  # Names of Secrets, which must be in both namespaces.
  pullSecrets: []

# Required: the address that people use, such as https://muster.example.com.
publicUrl: ""
# Such as previews.example.net. Without it, previews are refused.
previewDomain: ""

postgres:
  # Required.
  host: ""
  port: 5432
  database: muster
  # The role that owns the database and may create roles. Only the migration job uses it.
  owner: muster
  # Required: the Secret with the owner's password.
  passwordSecret: { name: "", key: password }
  # The services' roles are PREFIX_gateway and so on. Two Musters on one server need different ones.
  rolePrefix: muster
  # verify-full, no-verify or disable
  sslMode: verify-full

redis:
  # Required.
  host: ""
  port: 6379
  tls: true
  username: ""
  # Without a name, the scheduler sends no password.
  passwordSecret: { name: "", key: password }

nats:
  # Required: every server of the cluster, or one name that leads to all.
  hosts: []
  port: 4222
  tls: true

s3:
  # Required: s3://BUCKET or s3://BUCKET/PREFIX.
  url: ""
  # For any store but AWS's, such as https://s3.example.com.
  endpoint: ""
  region: ""
  # A Secret in both namespaces. Without a name, the AWS SDK finds the pod's own identity: see serviceAccountAnnotations.
  keysSecret: { name: "", idKey: access-key-id, secretKey: secret-access-key }

# A ConfigMap in both namespaces whose ca.crt holds your own certificate authorities.
caConfigMap: ""

# In a cluster with IPv6: "::"
listenAddress: 0.0.0.0

# How long a stopping pod waits for the work under way, up to 100. Grace periods follow it.
drainSeconds: 60

# Variables for all five services, from docs/reference/configuration.md, such as HTTPS_PROXY.
settings: {}

runners:
  # Tool-runners have a namespace of their own, so that the other one can enforce the level `restricted`.
  # By default it is the release's, with -runners at its end.
  namespace: ""
  runtimeClassName: ""
  # The runtimes' default profiles refuse the namespaces and mounts that bubblewrap makes.
  # To name a profile that is on your nodes: { type: Localhost, localhostProfile: NAME }
  seccompProfile: { type: Unconfined }
  appArmorProfile: { type: Unconfined }

# Each service also takes: settings, envFromSecrets, serviceAccountAnnotations, podAnnotations, nodeSelector,
# tolerations, affinity, volumes and volumeMounts.
services:
  gateway:
    replicas: 2
    resources:
      requests: { cpu: 250m, memory: 256Mi }
      limits: { memory: 2Gi }
  agent-worker:
    replicas: 2
    resources:
      requests: { cpu: 500m, memory: 512Mi }
      limits: { memory: 4Gi }
  tool-runner:
    replicas: 2
    # No limit on memory: past one, the kubelet's default is to kill every session's commands and the runner with them.
    resources:
      requests: { cpu: "2", memory: 8Gi, ephemeral-storage: 30Gi }
  scheduler:
    replicas: 1
    resources:
      requests: { cpu: 50m, memory: 192Mi }
      limits: { memory: 1Gi }
  ledger:
    replicas: 1
    resources:
      requests: { cpu: 50m, memory: 128Mi }
      limits: { memory: 1Gi }

# It needs an adapter that serves Muster's metrics to Kubernetes. A service's `replicas` is then its minimum.
autoscaling:
  enabled: false
  agent-worker:
    maxReplicas: 10
    queueSeconds: 5
    load: 0.7
    cpuPercent: 100
    scaleDownAfterSeconds: 300
  tool-runner:
    maxReplicas: 10
    load: 0.7
    # A runner that stops ends its sessions' background processes, so runners are removed slowly.
    scaleDownAfterSeconds: 1800

ingress:
  enabled: false
  className: ""
  # Required with an ingress: the addresses that its requests come from, such as the pods' range.
  trustedProxies: []
  # Secrets with the certificates of publicUrl's host and of *.previewDomain.
  tlsSecret: ""
  previewTlsSecret: ""
  # Other controllers ignore these. They need the same: WebSockets, no buffering, long requests and large uploads.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: 256m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"

networkPolicy:
  enabled: true
  # Peers, as in a NetworkPolicy, that may reach the gateway. Required with an ingress.
  gatewayFrom: []
  # Peers that may read the metrics.
  metricsFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # The TCP ports that tool-runners may connect to, beside those of DNS, NATS and S3.
  runnerPorts: [22, 80, 443]

# For the Prometheus Operator.
podMonitor:
  enabled: false
  labels: {}
