packages:
  - apps/*
  - libs/*
  - test

# One version of everything that several packages share. Mixed NATS versions would load two cores.
catalog:
  "@agentclientprotocol/sdk": ^2.14.0
  "@nats-io/transport-node": 3.4.0
  "@nestjs/common": ^12.6.3
  "@nestjs/core": ^12.6.3
  "@nestjs/microservices": ^12.6.3
  "@nestjs/platform-fastify": ^12.6.3
  eventsource-parser: ^4.1.3
  pg: ^8.23.1
  reflect-metadata: ^0.2.2
  rxjs: ^7.8.2
  zod: ^4.6.7

# Of pdfjs-dist only the tables of encodings are used, so nothing is drawn.
ignoredOptionalDependencies:
  - "@napi-rs/canvas"

# Of officeparser only the readers of office files are used, without OCR or the making of PDFs.
overrides:
  officeparser>tesseract.js: "-"
  officeparser>pdf-lib: "-"
  officeparser>@pdf-lib/fontkit: "-"
  officeparser>puppeteer: "-"

allowBuilds:
  "@parcel/watcher": false
  "@swc/core": false
  cpu-features: false
  esbuild: false
  isolated-vm: false
  msgpackr-extract: false
  node: true
  pnpm: false
  protobufjs: false
  ssh2: false
  tree-sitter-bash: false
  unrs-resolver: false

# Any package's tests may use these. The root cannot name them, since npm reads its manifest to install from git.
publicHoistPattern:
  - "@muster/client"
  - "@muster/features"
  - "@muster/testkit"
  - "@muster/transcript"
