// Packs the CLI without the server, for laptops and CI. Usage: pack-cli.js [FOLDER]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { nodePackageFor } from '../bin/own-node.js';

// The package "node" gets its program from a script, which npm 12 does not run unasked. These hold it themselves.
const NODES = ['linux', 'darwin', 'win32'].flatMap((platform) =>
  ['x64', 'arm64'].map((arch) => nodePackageFor(platform, arch)),
);

const { version, license, type, bin, engines } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const folder = fs.mkdtempSync(join(tmpdir(), 'muster-cli-'));
try {
  for (const path of ['bin', 'apps/cli/dist', 'LICENSE']) fs.cpSync(path, join(folder, path), { recursive: true });
  const manifest = {
    ...{ name: 'muster-cli', version, description: "Muster's command, without its server", private: true },
    ...{ license, type, bin, engines },
    optionalDependencies: Object.fromEntries(NODES.map((name) => [name, '24'])),
  };
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2));
  const destination = resolve(process.argv[2] ?? '.');
  execFileSync('npm', ['pack', '--silent', '--pack-destination', destination], { cwd: folder, stdio: 'inherit' });
} finally {
  fs.rmSync(folder, { recursive: true });
}
