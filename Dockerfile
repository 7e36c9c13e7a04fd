# Nothing here names an architecture: each stage takes the packages of the one that it is built for.
FROM node:24.21-bookworm-slim AS build
WORKDIR /src
COPY . .
RUN npm run build && node scripts/prune.js /opt/muster

FROM node:24.21-bookworm-slim
# Whatever else all commands need, such as a compiler, goes here too. Python and other Nodes come as toolchains.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git openssh-client tesseract-ocr \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data /data/copies /data/blobs \
  && ln -s /opt/muster/bin/muster.js /usr/local/bin/muster
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/micromamba
COPY --from=build /opt/muster /opt/muster
ENV MUSTER_DATA_DIR=/data MUSTER_HEALTH_PORT=7421
USER node
ENTRYPOINT ["muster"]
