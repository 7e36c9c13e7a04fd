import { hash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { onPath } from '@muster/installer';
import { run } from './run.ts';

const HERE = 'test/deployment/engine';
const RECIPE = `${HERE}/stand-ins.Dockerfile`;
const ENTRY = `${HERE}/postgres-entry.sh`;

/** The images that would be pulled. Their names must be those in the Dockerfile and the Compose file. */
export const BASE_IMAGES = {
  node: 'docker.io/library/node:24.21-bookworm-slim',
  micromamba: 'docker.io/mambaorg/micromamba:2',
  postgres: 'docker.io/pgvector/pgvector:pg18',
  redis: 'docker.io/valkey/valkey:8',
  nats: 'docker.io/library/nats:2-alpine',
  nginx: 'docker.io/library/nginx:stable',
};

async function makeContext(folder) {
  const copy = (from, to) => fs.promises.cp(fs.realpathSync(from), join(folder, to), { recursive: true });
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  // As in Debian's slim images.
  const slim = ['path-exclude=/usr/share/doc/*', 'path-exclude=/usr/share/man/*', 'path-exclude=/usr/share/locale/*'];
  await Promise.all([
    run([
      ...['unshare', '--mount', 'mmdebstrap', '--variant=apt', '--aptopt=Acquire::Languages "none"'],
      ...['force-unsafe-io', ...slim].map((option) => `--dpkgopt=${option}`),
      '--aptopt=DPkg::Post-Invoke { "rm -f /var/cache/apt/archives/*.deb /var/cache/apt/*.bin"; }',
      ...['bookworm', join(folder, 'debian.tar')],
    ]),
    copy(process.execPath, 'node'),
    copy(join(dirname(fs.realpathSync(onPath('npm'))), '..'), 'npm'),
    copy(onPath('micromamba'), 'micromamba'),
    copy(process.env.NODE_EXTRA_CA_CERTS ?? '/etc/ssl/certs/ca-certificates.crt', 'ca.crt'),
    copy(ENTRY, 'postgres-entry.sh'),
  ]);
}

/**
 * Makes stand-ins under the names of `BASE_IMAGES`, unless `store` has them. It resolves once Muster's build can begin,
 * with the promise of the servers' images.
 */
export async function makeStandIns(store, build) {
  const inputs = [fs.readFileSync(RECIPE), fs.readFileSync(ENTRY), ...Object.values(BASE_IMAGES)];
  const stamp = join(store, `stand-ins-${hash('sha256', inputs.join()).slice(0, 12)}`);
  if (fs.existsSync(stamp)) return {};

  const context = join(store, 'context');
  await makeContext(context);
  const make = (target, ...names) =>
    build(['--file', RECIPE, '--target', target, ...names.map((name) => `--tag=${BASE_IMAGES[name]}`), context]);
  await make('node', 'node');
  await make('micromamba', 'micromamba');
  const servers = (async () => {
    await make('servers', 'redis', 'nats', 'nginx');
    await make('postgres', 'postgres');
    fs.rmSync(context, { recursive: true });
    fs.writeFileSync(stamp, '');
  })();
  return { servers };
}
