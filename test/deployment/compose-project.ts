import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { splice } from '../outbound/proxy.ts';
import { IMAGES } from './engine/index.ts';

export const COMPOSE = {
  title: 'Compose',
  names: ['docker-compose'],
  // The build of conda-forge calls its version "dev".
  oldest: [0, 0],
  conda: 'docker-compose',
  debian: 'docker-compose',
};

/**
 * The real Compose file as a project of its own, with the images that were built, and nginx in front.
 * Sockets in a mounted folder lead from this process to nginx, and from there (`http://proxy`) to a scripted model.
 */
export class ComposeProject {
  scratch = fs.mkdtempSync(join(tmpdir(), 'muster-compose-'));
  #relays = [];

  constructor(engine) {
    this.engine = engine;
  }

  at(name) {
    return join(this.scratch, name);
  }

  async prepare(modelPort, settings) {
    for (const folder of ['bin', 'proxy', 'backups']) fs.mkdirSync(this.at(folder));
    await this.#relay({ path: this.at('proxy/model.sock') }, { port: modelPort, host: '127.0.0.1' });
    const { port } = await this.#relay({ port: 0, host: '127.0.0.1' }, { path: this.at('proxy/in.sock') });
    this.url = `http://127.0.0.1:${port}`;

    const isPodman = this.engine.name === 'podman';
    if (isPodman)
      fs.writeFileSync(this.at('bin/docker'), `#!/bin/sh\nshift; exec ${(await obtain(COMPOSE)).path} "$@"`, {
        mode: 0o755,
      });
    this.env = {
      PATH: `${this.at('bin')}:${process.env.PATH}`,
      COMPOSE_PROJECT_NAME: basename(this.scratch).toLowerCase(),
      COMPOSE_FILE: ['docker-compose.yml', ...(isPodman ? ['deploy/podman.yml'] : []), this.at('test.json')].join(':'),
      COMPOSE_DISABLE_ENV_FILE: 'true',
      // Each gateway is published on a free port.
      MUSTER_PORT: '0',
      MUSTER_PUBLIC_URL: this.url,
      MUSTER_BACKUP_DIR: this.at('backups'),
      no_proxy: 'proxy',
      ...settings,
    };
    fs.writeFileSync(this.at('test.json'), JSON.stringify({ services: { ...this.#built(), proxy: this.#nginx() } }));
  }

  /** Runs a line of the shell, in which `docker compose` means this project. */
  sh(line) {
    const running = this.engine.run(['sh', '-ec', line], { env: this.env });
    return /compose (up|run) /.test(line) ? this.engine.checkingHealth(running) : running;
  }

  async close() {
    for (const server of this.#relays) server.close();
    // A podman of the test's own ends with all that it holds.
    if (this.engine.name === 'docker') await this.sh('docker compose down --volumes --timeout 0');
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }

  #built() {
    const targets = {
      services: ['secrets', 'migrate', 'gateway', 'agent-worker', 'scheduler', 'ledger'],
      runner: ['tool-runner', 'welcome'],
      backup: ['maintenance'],
    };
    return Object.fromEntries(
      Object.entries(targets).flatMap(([target, names]) =>
        names.map((name) => [name, { image: IMAGES[target], pull_policy: 'never' }]),
      ),
    );
  }

  /** It has the location that is shipped, with a short timeout. */
  #nginx() {
    const [location] = /location \/ \{[^}]*}/.exec(fs.readFileSync('deploy/nginx.conf', 'utf8'));
    fs.writeFileSync(
      this.at('proxy/nginx.conf'),
      `daemon off; master_process off; error_log stderr; events {}
      http { access_log off; upstream muster { server gateway:7420; }
        server { listen unix:/proxy/in.sock; proxy_read_timeout 15s; ${location} }
        server { listen 80; location / { proxy_pass http://unix:/proxy/model.sock; proxy_buffering off; } } }`,
    );
    return {
      image: IMAGES.nginx,
      command: ['sh', '-c', 'rm -f /proxy/in.sock; exec nginx -c /proxy/nginx.conf'],
      stop_signal: 'SIGKILL',
      volumes: [`${this.at('proxy')}:/proxy`],
      depends_on: { gateway: { condition: 'service_healthy' } },
    };
  }

  async #relay(from, to) {
    const server = net.createServer((socket) => splice(socket, net.connect(to)));
    this.#relays.push(server);
    await once(server.listen(from), 'listening');
    return server.address();
  }
}
