FROM node:24.21-bookworm-slim AS build
WORKDIR /src
COPY . .
# The apps are bundles. Only the packages that hold binaries have to come along from node_modules.
RUN npm run build \
  && mkdir -p /opt/muster/node_modules \
  && cp -r --parents bin package.json LICENSE apps/*/dist /opt/muster \
  && for name in @vscode+ripgrep isolated-vm sharp typescript tree-sitter-bash web-tree-sitter; do cp -rL node_modules/.pnpm/$name@*/node_modules/* /opt/muster/node_modules; done \
  && cp -rL node_modules/.pnpm/@img+sharp-linux-*/node_modules/* /opt/muster/node_modules

FROM node:24.21-bookworm-slim
# Whatever else the agent's commands need (compilers, Python) goes here too.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git openssh-client tesseract-ocr \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data /data/copies /data/blobs \
  && ln -s /opt/muster/bin/muster.js /usr/local/bin/muster
COPY --from=build /opt/muster /opt/muster
ENV MUSTER_DATA_DIR=/data MUSTER_HEALTH_PORT=7421
USER node
ENTRYPOINT ["muster"]
