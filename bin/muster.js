#!/usr/bin/env node
// Runs the CLI on Node 24, whichever Node (20 or later) started it. In a clone it first installs and builds.
import { existsSync, realpathSync } from 'node:fs';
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

/** The Node that the package depends on. The container image has none, since it runs on that version itself. */
function ownNode() {
  try {
    return realpathSync(
      join(
        dirname(createRequire(import.meta.url).resolve('node/package.json')),
        `bin/node${process.platform === 'win32' ? '.exe' : ''}`,
      ),
    );
  } catch {
    return process.execPath;
  }
}

if (ownNode() !== process.execPath) {
  // The channel closes if this process is killed, which tells the launcher to stop.
  handOver(ownNode(), [fileURLToPath(cli), ...process.argv.slice(2)], { stdio: [0, 1, 2, 'ipc'] });
} else if (Number.parseInt(process.versions.node, 10) >= 24) {
  await import(cli);
} else {
  console.error(
    'Muster needs Node 24, which its dependency "node" brings. Install again, and let that run its script.',
  );
  process.exit(1);
}
