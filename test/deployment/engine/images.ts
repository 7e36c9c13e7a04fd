import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cacheFolder, tryLock } from '@muster/installer';
import { configurePodman } from './podman-config.ts';
import { run } from './run.ts';
import { BASE_IMAGES, makeStandIns } from './stand-ins.ts';

/** Podman's base images are stand-ins, which need no registry, unless PULL_IMAGES is set. */
export const USES_STAND_INS = !process.env.PULL_IMAGES;
export const IMAGE_STORE = join(cacheFolder(), USES_STAND_INS ? 'test-images' : 'test-images-pulled');

// Each clone has its own tags, and shares the layers.
const TAG = hash('sha256', process.cwd()).slice(0, 8);
const PREFIX = 'localhost/muster-test-';
const DAY_MS = 24 * 60 * 60_000;
const nameOf = (target) => `${PREFIX}${target}:${TAG}`;

/** The Dockerfile's targets, and the servers. */
export const IMAGES = {
  ...BASE_IMAGES,
  services: nameOf('services'),
  runner: nameOf('runner'),
  backup: nameOf('backup'),
};

const targetOptions = (target) => ['--target', target, '--tag', nameOf(target), '.'];

async function lockStore() {
  fs.mkdirSync(IMAGE_STORE, { recursive: true });
  for (; ; await sleep(500)) {
    const lock = tryLock(join(IMAGE_STORE, 'lock'));
    if ('release' in lock) return lock;
  }
}

/** Other clones' images that are a day old, and the layers that no tag keeps. */
async function removeOld(buildah) {
  const old = JSON.parse(await buildah('images', '--json'))
    .filter(({ createdatraw }) => Date.now() - Date.parse(createdatraw) > DAY_MS)
    .flatMap(({ names }) => names ?? [])
    .filter((name) => name.startsWith(PREFIX) && !name.endsWith(TAG));
  if (old.length) await buildah('rmi', ...old);
  await buildah('rmi', '--prune');
}

/** With `chroot` isolation, buildah needs no cgroup and makes no network. */
async function buildForPodman() {
  const lock = await lockStore();
  try {
    const env = configurePodman(IMAGE_STORE);
    const buildah = (...args) => run(['unshare', '--mount', 'buildah', ...args], { env });
    const build = (options) =>
      buildah('build', '--isolation=chroot', '--format=docker', '--layers', '--jobs=2', '--pull-never', ...options);
    if (!USES_STAND_INS) for (const name of Object.values(BASE_IMAGES)) await buildah('pull', name);
    const { servers } = USES_STAND_INS ? await makeStandIns(IMAGE_STORE, build) : {};
    for (const result of await Promise.allSettled([servers, build(targetOptions('runner'))]))
      if (result.status === 'rejected') throw result.reason;
    // A tag keeps the build's own layers from being pruned.
    for (const target of ['services', 'backup', 'build']) await build(targetOptions(target));
    await removeOld(buildah);
  } finally {
    lock.release();
  }
}

/** Builds the real Dockerfile, for `podman` or `docker`. Whoever comes second waits, and then finds every layer cached. */
export async function buildImages(engine) {
  if (engine === 'podman') await buildForPodman();
  else for (const target of ['runner', 'services', 'backup']) await run(['docker', 'build', ...targetOptions(target)]);
  return IMAGES;
}
