import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { freePort, fromCondaForge, until } from '@muster/testkit';
import { run } from '../deployment/engine/run.ts';

const PACKAGES = ['kubernetes-server=1.34', 'kubernetes-client=1.34', 'kubernetes-helm=4', 'etcd'];
const CONTROLLERS = 'deployment,replicaset,job,serviceaccount,disruption,horizontalpodautoscaling';

export const { bin, obstacle } = await fromCondaForge('kubernetes', PACKAGES);

/** Kubernetes' own API server and controllers on loopback, with no scheduler and no node. */
export class ControlPlane {
  scratch = fs.mkdtempSync(join(tmpdir(), 'muster-kubernetes-'));
  #token = randomUUID();
  #children = [];
  #config = this.at('kubeconfig');
  #port;

  at(name) {
    return join(this.scratch, name);
  }

  async start() {
    const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
    this.#port = await freePort();
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    fs.writeFileSync(this.at('key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    fs.writeFileSync(this.at('tokens'), `${this.#token},admin,admin,system:masters\n`);
    const cluster = { server: `https://127.0.0.1:${this.#port}`, 'certificate-authority': this.at('apiserver.crt') };
    const config = {
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user: { token: this.#token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    };
    fs.writeFileSync(this.#config, JSON.stringify(config), { mode: 0o600 });

    this.#spawn('etcd', {
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': peer,
      'unsafe-no-fsync': true,
    });
    const server = this.#spawn('kube-apiserver', {
      'etcd-servers': etcd,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'secure-port': this.#port,
      'cert-dir': this.scratch,
      'token-auth-file': 'tokens',
      'service-account-issuer': 'test',
      'service-account-key-file': 'key',
      'service-account-signing-key-file': 'key',
      'service-cluster-ip-range': '10.96.0.0/24',
    });
    await until('the API server', () => {
      if (server.exitCode !== null)
        throw new Error(fs.readFileSync(this.at('kube-apiserver.log'), 'utf8').slice(-3000));
      return this.call('GET', '/readyz').catch(() => false);
    });
    this.#spawn('kube-controller-manager', {
      kubeconfig: this.#config,
      controllers: CONTROLLERS,
      'leader-elect': false,
      'secure-port': 0,
      'horizontal-pod-autoscaler-sync-period': '1s',
    });
  }

  async call(method, path, body) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${this.#token}`,
      'content-type': type,
      'content-length': Buffer.byteLength(payload),
    };
    const ca = fs.readFileSync(this.at('apiserver.crt'));
    const request = https.request({ host: '127.0.0.1', port: this.#port, method, path, headers, ca }).end(payload);
    const [response] = await once(request, 'response');
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${response.statusCode} ${answer}`);
    return response.headers['content-type'] === 'application/json' ? JSON.parse(answer) : answer;
  }

  /** Of all namespaces. `path` is such as `api/v1/pods`. */
  async list(path) {
    return (await this.call('GET', `/${path}`)).items;
  }

  kubectl(args, input) {
    return this.#client('kubectl', args, input);
  }

  helm(args, input) {
    return this.#client('helm', args, input);
  }

  async close() {
    for (const child of this.#children) if (child.kill('SIGKILL')) await once(child, 'exit');
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }

  /** It sees none of the machine's own clusters or settings. */
  #client(name, args, input) {
    return run(['env', '-i', `HOME=${this.scratch}`, `KUBECONFIG=${this.#config}`, join(bin, name), ...args], {
      input,
    });
  }

  #spawn(name, flags) {
    const log = fs.openSync(this.at(`${name}.log`), 'a');
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn('setpriv', ['--pdeathsig=KILL', join(bin, name), ...args], {
      cwd: this.scratch,
      env: { PATH: process.env.PATH },
      stdio: ['ignore', log, log],
    });
    fs.closeSync(log);
    this.#children.push(child);
    return child;
  }
}
