#!/usr/bin/env node
// Runs the CLI on Node 24, whichever Node (20 or later) started it. In a clone it first installs and builds.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { handOver } from './hand-over.js';

const setup = new URL('../scripts/setup.js', import.meta.url);
const cli = new URL('../apps/cli/dist/main.js', import.meta.url);

if (existsSync(setup)) {
  try {
    await (await import(setup)).setUp();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}

if (process.versions.node.startsWith('24.')) {
  await import(cli);
} else {
  const node = join(dirname(createRequire(import.meta.url).resolve('node/package.json')), 'bin/node');
  handOver(node, [fileURLToPath(cli), ...process.argv.slice(2)]);
}
