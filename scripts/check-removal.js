// Removes the optional features from a copy of the source, and type-checks the libraries and the services there.
// Usage: check-removal.js [--each | NAME…]. By default it removes them all at once.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { optionalFeatures } from './features.js';
import { removeFeatures } from './remove-feature.js';

const SERVICES = ['gateway', 'agent-worker', 'tool-runner', 'scheduler', 'ledger'].map((name) => `apps/${name}`);
/** What only clients and tests use is left out: it goes with a feature's pages, commands and tests. */
const CONFIG = {
  extends: './tsconfig.json',
  include: [...SERVICES.map((service) => `${service}/src`), 'libs/*/src', 'libs/features'],
  exclude: ['**/node_modules', 'libs/testkit', 'libs/client/src/terminal-link.ts'],
};

/** A package's links to the others are relative, so in the copy they lead to the copies. */
function copySource() {
  const root = fs.mkdtempSync(join(tmpdir(), 'muster-removal-'));
  const filter = (path) => !['dist', 'test'].includes(basename(path));
  for (const path of ['package.json', 'tsconfig.json', 'node_modules/@muster', 'libs', ...SERVICES])
    fs.cpSync(path, join(root, path), { recursive: true, verbatimSymlinks: true, filter });
  for (const name of fs.readdirSync('node_modules'))
    if (name !== '@muster') fs.symlinkSync(resolve('node_modules', name), join(root, 'node_modules', name));
  fs.writeFileSync(join(root, 'services.json'), JSON.stringify(CONFIG));
  return root;
}

function buildsWithout(names) {
  const root = copySource();
  try {
    const removed = removeFeatures(root, names);
    const { status } = spawnSync(resolve('node_modules/.bin/tsc'), ['-p', 'services.json'], {
      cwd: root,
      stdio: 'inherit',
    });
    console.log(`The services ${status === 0 ? 'type-check' : 'do not type-check'} without ${removed.join(', ')}.`);
    return status === 0;
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}

const given = process.argv.slice(2);
const optional = optionalFeatures('.');
const removals = given.includes('--each') ? optional.map((name) => [name]) : [given.length ? given : optional];
process.exitCode = removals.map(buildsWithout).every(Boolean) ? 0 : 1;
