# Stand-ins for the images that Muster's Dockerfile and Compose file pull. stand-ins.ts makes the context.
FROM scratch AS debian
ADD debian.tar /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

FROM scratch AS micromamba
COPY micromamba /bin/micromamba

FROM debian AS node
COPY node /usr/local/bin/node
COPY npm /usr/local/lib/node_modules/npm
COPY ca.crt /usr/local/share/ca.crt
RUN useradd --uid 1000 --create-home node \
  && ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
  && ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx
ENV NODE_EXTRA_CA_CERTS=/usr/local/share/ca.crt

FROM debian AS servers
RUN --mount=type=bind,target=/context apt-get update \
  && apt-get install --yes --no-install-recommends nats-server nginx wget \
  && /context/micromamba create --yes --quiet --root-prefix /tmp/mamba --ssl-verify /context/ca.crt \
    --override-channels --channel conda-forge --prefix /opt/servers postgresql=18 pgvector valkey-server \
  && useradd --uid 999 postgres \
  && rm -rf /tmp/mamba /var/lib/apt/lists/*
ENV PATH=$PATH:/opt/servers/bin

FROM servers AS postgres
COPY postgres-entry.sh /usr/local/bin/
ENV PGDATA=/var/lib/postgresql/18/docker
STOPSIGNAL SIGINT
ENTRYPOINT ["sh", "/usr/local/bin/postgres-entry.sh"]
