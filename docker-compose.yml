# docker compose up --build                      prints a link to sign in with
# MUSTER_DEMO=true docker compose up --build     adds a sample workspace and a scripted model
# See docs/guides/compose.md, also for podman and for Ubuntu.
name: muster

# Every service gets each of these that is set, in the shell or in `.env`, and reads those that concern it.
x-settings: &settings
  HTTPS_PROXY: ${https_proxy:-${HTTPS_PROXY:-}}
  HTTP_PROXY: ${http_proxy:-${HTTP_PROXY:-}}
  NO_PROXY: ${no_proxy:-${NO_PROXY:-}},welcome
  MUSTER_AGENT_IDLE_SECONDS:
  MUSTER_ALLOWED_PRIVATE_HOSTS:
  MUSTER_BROWSER_IDLE_SECONDS:
  MUSTER_COMMAND_NICE:
  MUSTER_COPY_MIB:
  MUSTER_DRAIN_SECONDS:
  MUSTER_EDIT_CHECK_SECONDS:
  MUSTER_HEALTH_HOST:
  MUSTER_LANGUAGE_IDLE_SECONDS:
  MUSTER_LOG_LEVEL:
  MUSTER_MCP_DIR:
  MUSTER_MCP_IDLE_SECONDS:
  MUSTER_PLUGINS:
  MUSTER_PREVIEW_DOMAIN:
  MUSTER_PROXY_CHECKS_ADDRESSES:
  MUSTER_PUBLIC_URL:
  MUSTER_RUNNER_AGENTS:
  MUSTER_RUNNER_BROWSERS:
  MUSTER_RUNNER_COMMANDS:
  MUSTER_RUNNER_PROCESSES:
  MUSTER_RUNNER_PROGRAMS:
  MUSTER_RUNNER_SAVED_MIB:
  MUSTER_RUNNER_SERVERS:
  MUSTER_SANDBOX:
  MUSTER_SESSION_MEMORY_MIB:
  MUSTER_SNAPSHOT_FILE_MIB:
  MUSTER_TRUSTED_PROXIES:
  MUSTER_WORKER_SESSIONS:
  OTEL_EXPORTER_OTLP_ENDPOINT:
  OTEL_EXPORTER_OTLP_HEADERS:
  OTEL_EXPORTER_OTLP_PROTOCOL:
  OTEL_EXPORTER_OTLP_TIMEOUT:
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
  OTEL_RESOURCE_ATTRIBUTES:

# These go only to the containers that have blobs.
x-bucket: &bucket
  MUSTER_S3_URL:
  MUSTER_S3_ENDPOINT:
  MUSTER_S3_REGION:
  MUSTER_S3_ACCESS_KEY_ID:
  MUSTER_S3_SECRET_ACCESS_KEY:

x-image: &image
  build: { context: ., target: services }
  init: true

x-service: &service
  <<: *image
  restart: unless-stopped
  # Each ends by itself once it has drained, and a tool-runner has stored its working copies, after 120 s at most.
  stop_grace_period: 125s
  cap_drop: [ALL]
  environment:
    <<: [*settings, *bucket]
  # For a model, a proxy or a collector that the host serves.
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    migrate: { condition: service_completed_successfully }
    nats: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    # Not CMD, whose arguments podman splits at each space.
    test: [CMD-SHELL, 'node -e "fetch(''http://127.0.0.1:7421'').then((r) => process.exit(r.ok ? 0 : 1))"']
    interval: 10s
    start_period: 5m

services:
  # Generates every password once, and gives each container a volume with its own and no other.
  secrets:
    <<: *image
    user: root
    network_mode: none
    command: [compose, secrets, /secrets]
    volumes:
      - setup-secrets:/secrets/setup
      - postgres-secrets:/secrets/postgres
      - redis-secrets:/secrets/redis
      - nats-secrets:/secrets/nats
      - gateway-secrets:/secrets/gateway
      - agent-worker-secrets:/secrets/agent-worker
      - tool-runner-secrets:/secrets/tool-runner
      - scheduler-secrets:/secrets/scheduler
      - ledger-secrets:/secrets/ledger

  migrate:
    <<: *image
    user: root
    command: [compose, migrate, /secrets]
    networks: [data]
    # It hands on the admin's token, and a rotated encryption key to the services that have one.
    volumes:
      - setup-secrets:/secrets/setup
      - welcome-secrets:/secrets/welcome
      - gateway-secrets:/secrets/gateway
      - agent-worker-secrets:/secrets/agent-worker
      - scheduler-secrets:/secrets/scheduler
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: docker.io/pgvector/pgvector:pg18
    restart: unless-stopped
    command: [postgres, -c, max_connections=600, -c, jit=off]
    # Docker's 64 MB are too few to build an index of vectors.
    shm_size: 256m
    environment:
      POSTGRES_USER: muster
      POSTGRES_DB: postgres
      POSTGRES_PASSWORD_FILE: /run/muster/password
    networks: [data]
    volumes: [postgres-secrets:/run/muster:ro, postgres:/var/lib/postgresql]
    depends_on: &after-secrets
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, muster, --dbname, postgres]
      interval: 5s
      start_period: 5m

  redis:
    image: docker.io/valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, /run/muster/redis.conf]
    networks: [data]
    volumes: [redis-secrets:/run/muster:ro]
    depends_on: *after-secrets
    healthcheck:
      test: [CMD-SHELL, "valkey-cli ping 2>&1 | grep -qE 'PONG|NOAUTH'"]
      interval: 5s
      start_period: 5m

  nats:
    image: docker.io/library/nats:2-alpine
    restart: unless-stopped
    command: [nats-server, --config, /run/muster/nats.conf]
    volumes: [nats-secrets:/run/muster:ro]
    depends_on: *after-secrets
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s
      start_period: 5m

  gateway:
    <<: *service
    command: [serve, gateway, --settings, /run/muster/settings]
    environment:
      <<: [*settings, *bucket]
      MUSTER_HOST: 0.0.0.0
      MUSTER_ADMIN_TOKEN:
    ports: ["${MUSTER_HOST:-127.0.0.1}:${MUSTER_PORT:-7420}:7420"]
    networks: [default, data]
    volumes: [gateway-secrets:/run/muster:ro, blobs:/data/blobs]

  agent-worker:
    <<: *service
    command: [serve, agent-worker, --settings, /run/muster/settings]
    networks: [default, data]
    volumes: [agent-worker-secrets:/run/muster:ro, blobs:/data/blobs]

  tool-runner:
    <<: *service
    command: [serve, tool-runner, --settings, /run/muster/settings]
    build: &runner-image { context: ., target: runner }
    # bubblewrap makes a user namespace (seccomp), mounts in it (AppArmor), and needs a /proc with nothing masked.
    security_opt: [seccomp=unconfined, "apparmor=${MUSTER_APPARMOR_PROFILE:-unconfined}", systempaths=unconfined]
    volumes: [tool-runner-secrets:/run/muster:ro, blobs:/data/blobs, copies:/data/copies, demo:/data/demo:ro]

  scheduler:
    <<: *service
    command: [serve, scheduler, --settings, /run/muster/settings]
    networks: [default, data]
    volumes: [scheduler-secrets:/run/muster:ro, blobs:/data/blobs]

  ledger:
    <<: *service
    command: [serve, ledger, --settings, /run/muster/settings]
    environment: *settings
    networks: [default, data]
    volumes: [ledger-secrets:/run/muster:ro]

  # Prints the sign-in link once Muster is ready, and serves the demo's model.
  welcome:
    <<: *service
    # The demo's repository is made with git.
    build: *runner-image
    command: [compose, welcome, /run/muster, "http://${MUSTER_HOST:-127.0.0.1}:${MUSTER_PORT:-7420}"]
    environment:
      MUSTER_DEMO:
      MUSTER_PUBLIC_URL:
    volumes: [welcome-secrets:/run/muster:ro, demo:/data/demo]

  # For `docker compose run`. See docs/guides/backup.md#compose.
  maintenance:
    profiles: [maintenance]
    build: { context: ., target: backup }
    # Or an upgrade would leave this image behind.
    pull_policy: build
    init: true
    entrypoint:
      - sh
      - -c
      - MUSTER_DATABASE_URL=$${MUSTER_DATABASE_URL:-postgres://muster:$$(cat /run/muster/password)@postgres/postgres} exec muster "$$@"
      - muster
    environment:
      <<: [*settings, *bucket]
    networks: [default, data]
    volumes:
      - postgres-secrets:/run/muster:ro
      - setup-secrets:/data/secrets
      - copies:/data/copies
      - blobs:/data/blobs
      - ${MUSTER_BACKUP_DIR:-./backups}:/backups
    depends_on:
      postgres: { condition: service_healthy }

networks:
  # Postgres and Redis. The tool-runner is not on it.
  data:
    internal: true

volumes:
  postgres:
  copies:
  blobs:
  demo:
  setup-secrets:
  postgres-secrets:
  redis-secrets:
  nats-secrets:
  gateway-secrets:
  agent-worker-secrets:
  tool-runner-secrets:
  scheduler-secrets:
  ledger-secrets:
  welcome-secrets:
