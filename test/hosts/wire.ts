import { once } from 'node:events';
import net from 'node:net';

export const loopback = (port) => ({ host: '127.0.0.1', port: Number(port) });

/** Passes connections on, unless it is cut. */
export class Wire {
  #state = 'whole';
  #sockets = new Set();
  #server;

  /** Both ends are options of `node:net`. */
  static async open(from, to) {
    const wire = new Wire();
    wire.#server = net.createServer({ noDelay: true, allowHalfOpen: true }, (near) => wire.#pass(near, to));
    await once(wire.#server.listen(from), 'listening');
    return wire;
  }

  get port() {
    return this.#server.address().port;
  }

  /** Connections break, old and new. With `silently`, they stay open and nothing passes. */
  cut({ silently = false } = {}) {
    this.#state = silently ? 'silent' : 'broken';
    for (const socket of this.#sockets) silently ? socket.unpipe().pause() : socket.destroy();
  }

  /** What was held up is lost. */
  mend() {
    if (this.#state !== 'whole') this.cut();
    this.#state = 'whole';
  }

  close() {
    this.cut();
    this.#server.close();
  }

  #pass(near, to) {
    this.#keep(near.on('error', () => {}));
    if (this.#state === 'broken') near.destroy();
    if (this.#state !== 'whole') return;
    const far = this.#keep(net.connect({ ...to, noDelay: true, allowHalfOpen: true }));
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
  }

  #keep(socket) {
    this.#sockets.add(socket);
    return socket.on('close', () => this.#sockets.delete(socket));
  }
}
