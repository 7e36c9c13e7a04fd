// Installs Muster as a stranger would, in empty folders and with the Node that runs this: from its package, from git, and the CLI alone.
import assert from 'node:assert';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { root, setUp } from './setup.js';

const LIMIT_MS = 8 * 60_000;
const TOKEN = 'the-token-of-this-check';
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'muster-install-')));

// Nothing of this clone may be found through PATH, which npm has added it to.
const PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|MUSTER_(?!CACHE_DIR))/.test(name),
    ),
  ),
  PATH,
};

const run = async (cwd, program, args, more) =>
  (
    await promisify(execFile)(program, args, { cwd, env: { ...env, ...more }, timeout: LIMIT_MS, maxBuffer: 2 ** 26 })
  ).stdout.trim();

/** Returns the path of its `muster`. */
async function install(name, source) {
  const folder = join(scratch, name);
  fs.mkdirSync(folder);
  fs.writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, 'npm', ['install', '--no-audit', '--no-fund', source]);
  return join(folder, 'node_modules/.bin/muster');
}

/** The files as they are now, committed or not. */
async function repository() {
  const folder = join(scratch, 'repository');
  fs.cpSync(root, folder, {
    recursive: true,
    filter: (path) => !/^(\.git|\.turbo|node_modules|dist)$/.test(basename(path)),
  });
  const git = (...args) => run(folder, 'git', ['-c', 'user.name=check', '-c', 'user.email=check@localhost', ...args]);
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'check'],
  ])
    await git(...args);
  return `git+${pathToFileURL(folder)}`;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The runner reads these in a process and in a thread, each from a file of its own. */
async function documents(cli, server) {
  const folder = fs.mkdtempSync(join(scratch, 'documents-'));
  const pdf = `%PDF-1.4
    1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
    2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
    3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Annots[<</Subtype/Widget/Rect[0 0 9 9]/FT/Tx/T(a)/V(b)>>]>> endobj
    trailer <</Root 1 0 R>>`;
  fs.writeFileSync(join(folder, 'form.pdf'), pdf.replace(/^ +/gm, ''));
  fs.writeFileSync(join(folder, 'long.txt'), 'Some words.\n'.repeat(20_000));
  assert.match(await run(scratch, cli, ['knowledge', 'add', 'check', folder, '--team'], server), /form.pdf.*long.txt/s);
}

async function demo(server, cli) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const args = ['up', '--demo', '--port', new URL(url).port, '--data-dir', fs.mkdtempSync(join(scratch, 'data-'))];
  const launcher = spawn(server, args, {
    cwd: scratch,
    env: { ...env, MUSTER_ADMIN_TOKEN: TOKEN },
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: LIMIT_MS,
  });
  const exited = once(launcher, 'exit');
  try {
    const ready = new Promise((resolve) =>
      createInterface(launcher.stdout).on('line', (line) => line.includes('Muster is ready') && resolve()),
    );
    await Promise.race([ready, exited.then(() => assert.fail('It did not start.'))]);
    const script = /src="([^"]+\.js)"/.exec(await (await fetch(url)).text())?.[1];
    assert.ok(script && (await fetch(url + script)).ok, 'It serves no console.');
    const turn = ['exec', '--workspace', 'demo', '--mode', 'auto', '--json', 'Fix the failing test'];
    const summary = JSON.parse(
      (await run(scratch, cli, turn, { MUSTER_URL: url, MUSTER_TOKEN: TOKEN })).split('\n').at(-1),
    );
    assert.deepEqual([summary.status, summary.changes?.fileCount], ['completed', 1]);
    assert.match(await run(scratch, server, ['apparmor', '/bin/sh']), /userns,/);
    await documents(cli, { MUSTER_URL: url, MUSTER_TOKEN: TOKEN });
  } finally {
    launcher.kill();
    await exited;
  }
}

async function fromPackages() {
  const packed = async (...args) =>
    join(scratch, (await run(root, 'npm', ['--silent', ...args, scratch])).split('\n').at(-1));
  const server = await install('package', await packed('pack', '--pack-destination'));
  const cli = await install('cli', await packed('run', 'pack:cli', '--'));
  await assert.rejects(run(scratch, cli, ['up']), /only the CLI/);
  await demo(server, cli);
  console.log("The package runs the demo's turn, for the CLI alone.");
}

async function fromGit() {
  const muster = await install('git', await repository());
  await demo(muster, muster);
  console.log("An install from git runs the demo's turn.");
}

await setUp();
const failures = (await Promise.allSettled([fromPackages(), fromGit()])).flatMap(({ reason }) => reason ?? []);
fs.rmSync(scratch, { recursive: true, force: true });
for (const failure of failures) console.error(failure);
process.exitCode = failures.length ? 1 : 0;
