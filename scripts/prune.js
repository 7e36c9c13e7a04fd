// Copies all that a built Muster needs to run, less Node itself. The container images hold this.
// Usage: prune.js FOLDER [--without-runner]
import fs from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join, resolve } from 'node:path';

const target = resolve(process.argv[2]);
const RUNNER_ONLY =
  /^(apps\/tool-runner\/dist|@vscode\/ripgrep|isolated-vm|pdfjs-dist|playwright-core|sharp|tinypool|typescript)$/;
const isWanted = (name) => name !== 'node' && !(process.argv[3] === '--without-runner' && RUNNER_ONLY.test(name));
const manifestAt = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));
const copy = (from, to) => fs.cpSync(from, join(target, to), { recursive: true, dereference: true });
const copied = new Map();

/** An optional one is there only for its own platform. */
function find(name, from, isOptional) {
  try {
    return fs.realpathSync(findPackageJSON(name, from));
  } catch (error) {
    if (!isOptional) throw error;
  }
}

function copyDependencies(from, into = '.') {
  const { dependencies, optionalDependencies = {} } = manifestAt(from);
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const found = isWanted(name) && find(name, from, name in optionalDependencies);
    if (!found || copied.get(name) === found) continue;
    // A second version of a package goes under the one that wants it.
    const place = join(copied.has(name) ? into : '.', 'node_modules', name);
    if (!copied.has(name)) copied.set(name, found);
    copy(dirname(found), place);
    copyDependencies(found, place);
  }
}

for (const path of [
  'bin',
  'deploy/apparmor',
  'package.json',
  'LICENSE',
  ...fs.globSync('apps/*/dist').filter(isWanted),
])
  copy(path, path);
copyDependencies(resolve('package.json'));
