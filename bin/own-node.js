import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The package that holds Node for one kind of machine. */
export const nodePackageFor = (platform, arch) =>
  `node-${platform === 'darwin' && arch === 'arm64' ? 'bin-' : ''}${platform === 'win32' ? 'win' : platform}-${arch}`;

function programIn(name) {
  try {
    const folder = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
    return realpathSync(join(folder, `bin/node${process.platform === 'win32' ? '.exe' : ''}`));
  } catch {
    return undefined;
  }
}

/** The Node that the package depends on. The container image has none, since it runs on that version itself. */
export const ownNode = () =>
  programIn(nodePackageFor(process.platform, process.arch)) ?? programIn('node') ?? process.execPath;
