import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onPath } from '@muster/installer';
import { until } from '@muster/testkit';
import { IMAGE_STORE } from './images.ts';
import { configurePodman } from './podman-config.ts';
import { run } from './run.ts';

const PROGRAMS = ['podman', 'buildah', 'crun', 'catatonit', 'iptables', 'ip', 'mmdebstrap', 'micromamba'];

export function whyNoPodman() {
  if (process.getuid() !== 0) return 'only root can give podman namespaces of its own';
  const missing = PROGRAMS.filter((name) => !onPath(name));
  if (missing.length) return `${missing.join(', ')} not on PATH, see test/deployment/engine/install.sh`;
  return spawnSync('unshare', ['--net', '--mount', 'true']).status !== 0 && 'namespaces cannot be made here';
}

// crun refuses cgroups of both versions side by side. The shell stays, to reap, until this process ends.
const SET_UP = `set -e; ip link set lo up
  for folder in /run /dev/shm /var/lib/containers; do mkdir -p $folder; mount -t tmpfs tmpfs $folder; done
  if mountpoint -q /sys/fs/cgroup/unified; then umount /sys/fs/cgroup/unified; fi
  echo; cat; exit`;

/**
 * A podman with its own folders, network, mounts and processes, which sees the images of `buildImages`.
 * Its containers reach nothing outside, and end with this process at the latest.
 */
export class Podman {
  name = 'podman';

  static async start() {
    const podman = new Podman();
    podman.scratch = fs.mkdtempSync(join(tmpdir(), 'muster-podman-'));
    const socket = join(podman.scratch, 'api.sock');
    podman.env = {
      ...configurePodman(podman.scratch, [join(IMAGE_STORE, 'storage')]),
      DOCKER_HOST: `unix://${socket}`,
      DISABLE_HC_SYSTEMD: 'true',
    };
    const namespaces = ['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
    podman.holder = spawn('unshare', [...namespaces, 'sh', '-c', SET_UP], { stdio: ['pipe', 'pipe', 'inherit'] });
    podman.ended = once(podman.holder, 'exit');
    await Promise.race([once(podman.holder.stdout, 'data'), podman.ended]);
    let failure;
    podman.cli(['system', 'service', '--time=0', podman.env.DOCKER_HOST]).catch((error) => {
      failure = error;
    });
    await until("podman's API", () => failure ?? fs.existsSync(socket));
    if (failure) throw failure;
    return podman;
  }

  /** Runs a program of this machine where it reaches the containers, their published ports and Docker's API. */
  run(argv, { env, input } = {}) {
    const at = (name) => `/proc/${this.holder.pid}/ns/${name}`;
    const enter = ['nsenter', `--net=${at('net')}`, `--mount=${at('mnt')}`, `--pid=${at('pid_for_children')}`];
    return run([...enter, 'env', '-C', process.cwd(), ...argv], { env: { ...this.env, ...env }, input });
  }

  cli(args, options) {
    return this.run(['podman', ...args], options);
  }

  /** Podman leaves the timing of health checks to systemd. Until `work` ends, this runs those that have yet to pass. */
  async checkingHealth(work) {
    let isDone = false;
    const checks = (async () => {
      for (; !isDone; await sleep(1000)) {
        const waiting = ['starting', 'unhealthy'].map((state) => `--filter=health=${state}`);
        const ids = await this.cli(['ps', '--quiet', ...waiting]).catch(() => '');
        await Promise.allSettled((ids.match(/\w+/g) ?? []).map((id) => this.cli(['healthcheck', 'run', id])));
      }
    })();
    try {
      return await work;
    } finally {
      isDone = true;
      await checks;
    }
  }

  async close() {
    this.holder.stdin.end();
    await this.ended;
    await fs.promises.rm(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
