#!/usr/bin/env bash
# Builds and starts the Compose file as a project of its own, checks it, and removes it again. It needs a Docker engine.
set -euo pipefail
cd "$(dirname "$0")/.."

export COMPOSE_PROJECT_NAME=muster-smoke MUSTER_HOST=127.0.0.1 MUSTER_PORT=${MUSTER_PORT:-17420}
trap 'docker compose down --volumes --rmi local' EXIT
docker compose up --build --wait --scale agent-worker=3 || { docker compose logs; exit 1; }

muster() {
  docker compose exec -T gateway sh -c 'MUSTER_URL=http://127.0.0.1:7420 MUSTER_TOKEN=$(cat /run/muster/admin-token) exec muster "$@"' muster "$@"
}

curl --fail --silent --show-error "http://127.0.0.1:$MUSTER_PORT/" | grep '<script' >/dev/null
muster doctor
muster workspace add smoke
# This runs programs under bubblewrap, which is what a host's security settings are most likely to stop.
muster workspace interpreters smoke | grep 'git version'
echo 'The console, the services and the sandbox work.'
