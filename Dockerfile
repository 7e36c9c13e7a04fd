# Targets: `services` (the default), `runner` and `backup`. See docs/guides/compose.md#images.
# Muster is the last layer of each, so a change of the source installs nothing again. No stage names an architecture.
FROM docker.io/library/node:24.21-bookworm-slim AS node

FROM node AS manifests
COPY . /src
RUN find /src -type f ! -name package.json ! -name 'pnpm-*.yaml' -delete && find /src -type d -empty -delete

FROM node AS build
WORKDIR /src
COPY --from=manifests /src .
RUN npx --yes "$(node -p "require('./package.json').packageManager")" install \
    --frozen-lockfile --ignore-scripts --filter muster --filter '{./apps/*}...' \
  && rm -rf /root/.npm /root/.cache
COPY . .
RUN PATH="/src/node_modules/.bin:$PATH" TURBO_TELEMETRY_DISABLED=1 turbo run build --cache=local:r \
  && node scripts/prune.js /out/runner && node scripts/prune.js /out/services --without-runner

FROM node AS base
RUN install -d -o node -g node -m 700 /data /data/copies /data/blobs /data/demo \
  && ln -s /opt/muster/bin/muster.js /usr/local/bin/muster
ENV MUSTER_DATA_DIR=/data MUSTER_HEALTH_PORT=7421
ENTRYPOINT ["muster"]

FROM base AS runner
# What the runner needs itself, and then what commands get. Add whatever else all of your workspaces need.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap ca-certificates chromium-headless-shell fonts-dejavu-core git mount openssh-client tesseract-ocr \
    curl g++ jq make patch pkg-config procps python3 python3-dev python3-pip python3-venv unzip xz-utils \
  && rm -rf /var/lib/apt/lists/*
COPY --from=docker.io/mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/micromamba
COPY --from=build /out/runner /opt/muster
USER node

# pg_dump must be of the server's own version, so this begins with the server's image.
FROM docker.io/pgvector/pgvector:pg18 AS backup
# A move or a restore to a bucket takes snapshots of the working copies, with the runner's code.
RUN apt-get update && apt-get install --yes --no-install-recommends git && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local/bin/node /usr/local/bin/node
RUN install -d -o 1000 -g 1000 -m 700 /data/copies /data/blobs && ln -s /opt/muster/bin/muster.js /usr/local/bin/muster
COPY --from=build /out/runner /opt/muster
ENV MUSTER_DATA_DIR=/data
ENTRYPOINT ["muster"]

FROM base AS services
COPY --from=build /out/services /opt/muster
USER node
