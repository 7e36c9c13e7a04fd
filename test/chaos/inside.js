// Loaded into each service ahead of its own code, so that the product itself has no switch for any of this.
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { registerHooks } from 'node:module';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { isMainThread } from 'node:worker_threads';

/** Each safeguard, as the pieces of each service's bundle that make it up and what takes their place. */
const SAFEGUARDS = {
  epochs: {
    'agent-worker': [
      ['s.epoch = a.epoch and s.last_seq = a.after_seq and s.owner is not null', 's.last_seq = a.after_seq'],
      ['and s.owner is not null as owned', 'or true as owned'],
      [/else run\d*\.stop\(\);/, ''],
    ],
    'tool-runner': [[/epoch\d* < \(this\.epochs\.get\(sessionId\d*\) \?\? 0\)/, 'false']],
  },
  memory: { 'tool-runner': [[/this\.calls\.get\(key\d*\) \?\? /, '']] },
};

function switchOff(edits) {
  const edited = (source, [piece, replacement]) => {
    const result = source.replace(piece, replacement);
    if (result === source) throw new Error(`${piece} is no longer in the bundle.`);
    return result;
  };
  registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      return url.endsWith('/dist/main.js')
        ? { ...loaded, source: edits.reduce(edited, String(loaded.source)) }
        : loaded;
    },
  });
}

/** Leads this process's connections to a server through a wire that can be cut. Nothing says so: bytes just stop. */
async function wireFor(variable) {
  const url = new URL(process.env[variable]);
  const [server, ends] = [{ host: url.hostname, port: Number(url.port), noDelay: true }, new Set()];
  let isCut = false;
  const proxy = createServer({ noDelay: true }, (near) => {
    const far = connect(server);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      ends.add(from.unref());
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => ends.delete(from) && !isCut && to.end());
      if (isCut) from.pause();
    }
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  process.env[variable] = Object.assign(url, { hostname: '127.0.0.1', port: proxy.address().port }).href;
  return (state) => {
    isCut = state === 'cut';
    // After 'mended', what was held up arrives late. After 'reset' it is lost.
    for (const end of ends) state === 'reset' ? end.destroy() : isCut ? end.pause() : end.resume();
  };
}

const options = new URL(import.meta.url).searchParams;
const service = /apps\/(?!cli)([\w-]+)\/dist\/main\.js$/.exec(process.argv[1] ?? '')?.[1];

if (service && isMainThread) {
  const edits = SAFEGUARDS[options.get('without')]?.[service];
  if (edits) switchOff(edits);
  const wires = service === 'agent-worker' && {
    postgres: await wireFor('MUSTER_DATABASE_URL'),
    nats: await wireFor('MUSTER_NATS_URL'),
  };
  const control = connect({ host: '127.0.0.1', port: Number(options.get('control')), noDelay: true }).unref();
  const say = (message) => control.write(`${JSON.stringify({ pid: process.pid, ...message })}\n`);
  let trap;
  subscribe('muster:fault-points', (point) => {
    if (point !== trap?.point) return;
    const { signal } = trap;
    trap = undefined;
    say({ said: 'hit' });
    process.kill(process.pid, signal);
  });
  const orders = createInterface(control).on('error', () => {});
  orders.on('line', (line) => {
    const order = JSON.parse(line);
    if (order.wire) return wires[order.wire](order.state);
    trap = order.trap;
    if (!trap) say({ said: 'disarmed' });
  });
  say({ said: 'hello' });
}
