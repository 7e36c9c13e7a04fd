images:
  services: registry.example.com/muster:0.1.0
  runner: registry.example.com/muster-runner:0.1.0
publicUrl: https://muster.example.com
previewDomain: previews.example.net
postgres:
  host: postgres.example.com
  passwordSecret: { name: postgres-owner }
redis:
  host: redis.example.com
  passwordSecret: { name: redis }
nats:
  hosts: [nats.example.com]
s3:
  url: s3://my-bucket/muster
  region: eu-west-1
  keysSecret: { name: s3 }
ingress:
  enabled: true
  className: traefik
  trustedProxies: [10.244.0.0/16]
  tlsSecret: muster-tls
  previewTlsSecret: muster-previews-tls
networkPolicy:
  gatewayFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: traefik }
