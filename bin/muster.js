#!/usr/bin/env node
// Runs the CLI on Node 24, whichever Node (20 or later) started it. In a clone it first installs and builds.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { handOver } from './hand-over.js';
import { ownNode } from './own-node.js';

const setup = new URL('../scripts/setup.js', import.meta.url);
const cli = new URL('../apps/cli/dist/main.js', import.meta.url);

// Editors and scripts ask this to see whether Muster is there, which needs no build and no second Node.
if (process.argv.length === 3 && ['--version', '-V'].includes(process.argv[2])) {
  writeSync(1, `${JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')).version}\n`);
  process.exit(0);
}

if (existsSync(setup)) {
  try {
    await (await import(setup)).setUp();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}

if (ownNode() !== process.execPath) {
  // The channel closes if this process is killed, which tells the launcher to stop.
  handOver(ownNode(), [fileURLToPath(cli), ...process.argv.slice(2)], { stdio: [0, 1, 2, 'ipc'] });
} else if (Number.parseInt(process.versions.node, 10) >= 24) {
  await import(cli);
} else {
  console.error(
    'Muster needs Node 24, and npm has not installed the one that it brings. Use your own, or run this where the server is installed: npm install-scripts approve node && npm rebuild node',
  );
  process.exit(1);
}
