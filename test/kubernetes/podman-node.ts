import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@muster/testkit';
import { podmanOptions } from './podman-options.ts';

const pathOf = ({ metadata }) => `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;

/** Stands in for a kubelet: it runs the API server's pods under podman, probes and stops them, and reports their status. */
export class PodmanNode {
  /** By a pod's name: `service`, `address`, and once it has ended, `exitCode` and `log`. */
  pods = new Map();
  #failure = Promise.withResolvers();
  #isClosed = false;

  constructor(cluster, network) {
    Object.assign(this, { cluster, network });
    this.#failure.promise.catch(() => {});
    this.#watch().catch(this.#failure.reject);
  }

  /** Waits for `work`, but fails as soon as a service does. */
  during(work) {
    return Promise.race([work, this.#failure.promise]);
  }

  /** The newest pod of a service that is ready, and not stopping. */
  ready(service) {
    return [...this.pods.values()].findLast((pod) => pod.service === service && pod.isReady && !pod.isStopping);
  }

  close() {
    this.#isClosed = true;
  }

  async #watch() {
    for (; !this.#isClosed; await sleep(300))
      for (const pod of await this.cluster.list('api/v1/pods')) {
        const { name, deletionTimestamp } = pod.metadata;
        if (!this.pods.has(name)) this.#run(pod).catch(this.#failure.reject);
        else if (deletionTimestamp && !this.pods.get(name).isStopping) this.#stop(pod).catch(this.#failure.reject);
      }
  }

  async #run(pod) {
    const { cluster, network } = this;
    const { name, namespace } = pod.metadata;
    const [container] = pod.spec.containers;
    const state = { name, service: container.name, address: network.nextAddress() };
    this.pods.set(name, state);
    await cluster.call('POST', `${pathOf(pod)}/binding`, { metadata: { name }, target: { name: 'podman' } });
    const secrets = await cluster.list(`api/v1/namespaces/${namespace}/secrets`);
    const secretOf = (secret, key) => {
      const value = secrets.find(({ metadata }) => metadata.name === secret)?.data[key];
      if (!value) throw new Error(`${name} needs the key ${key} of the Secret ${namespace}/${secret}.`);
      return Buffer.from(value, 'base64').toString();
    };
    await network.run(name, state.address, podmanOptions(pod.spec, join(network.scratch, name), secretOf));
    const ended = network.podman.cli(['wait', name]).then(async (code) => {
      state.log = await network.logOf(name);
      state.exitCode = Number(code);
      if (pod.spec.restartPolicy === 'Always' && !state.isStopping) throw new Error(`${name} ended:\n${state.log}`);
      await this.#report(pod, { phase: state.exitCode ? 'Failed' : 'Succeeded', conditions: [] });
      if (state.isStopping) await cluster.call('DELETE', pathOf(pod), { gracePeriodSeconds: 0 });
    });
    await Promise.all([ended, container.readinessProbe && this.#becomeReady(pod, state)]);
  }

  async #becomeReady(pod, state) {
    const { startupProbe, livenessProbe, readinessProbe, ports } = pod.spec.containers[0];
    for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe]) {
      const { containerPort } = ports.find(({ name }) => name === httpGet.port);
      const url = (await this.network.urlOf(state.address, containerPort)) + httpGet.path;
      await until(
        `a probe of ${state.name}`,
        async () => this.#isClosed || state.log || (await fetch(url).catch(() => {}))?.ok,
        300,
      );
    }
    const ready = { type: 'Ready', status: 'True', lastTransitionTime: new Date() };
    await this.#report(pod, { phase: 'Running', startTime: new Date(), conditions: [ready] });
    state.isReady = true;
  }

  async #stop({ metadata: { name }, spec }) {
    this.pods.get(name).isStopping = true;
    await sleep((spec.containers[0].lifecycle?.preStop.sleep.seconds ?? 0) * 1000);
    await this.network.podman.cli(['kill', '--signal=TERM', name]);
    this.pods.get(name).isSignalled = true;
  }

  #report(pod, status) {
    return this.cluster.call('PATCH', `${pathOf(pod)}/status`, { status });
  }
}
