import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { DiagnosticsChannel } from 'undici';

const REST_MS = 48;
/** With fewer open, there is CPU to spare. */
const FROM_STREAMS = 24;
/** A short answer, and the start of a long one, are read as they come. */
const FROM_PIECES = 8;
/** An answer that comes faster than this is not held up. */
const UP_TO_BYTES = 32 * 1024;

/** `socket.pause()` goes on reading into a buffer. Node's own HTTP server stops a socket this way. */
type Stoppable = Socket & { _handle?: { reading: boolean; readStop?(): void; readStart?(): void } | null };

/** By the request's body. HTTP/2 has none here: its streams share a socket, and its reads. */
const sockets = new WeakMap<object, Stoppable>();

subscribe('undici:client:sendHeaders', (message) => {
  const { request, socket } = message as DiagnosticsChannel.ClientSendHeadersMessage & { request: { body: unknown } };
  const isShared = socket instanceof TLSSocket && socket.alpnProtocol === 'h2';
  if (request.body instanceof Buffer && !isShared) sockets.set(request.body, socket);
});

export interface Paced extends Disposable {
  /** A piece of the answer has been read. */
  took(bytes: number): void;
}

/**
 * Text goes to clients in batches, so a busy worker need not wake for each token either. It leaves long answers in
 * the kernel between two batches, and then reads them all in one go, which takes about half the CPU.
 */
export class Pacer {
  private open = 0;
  private round = 0;
  private readonly resting = new Set<Stoppable>();
  private timer: NodeJS.Timeout | undefined;

  /** `afterRound` is called once what had gathered has been read. */
  constructor(private readonly afterRound: () => void = () => {}) {}

  pace(body: Buffer): Paced {
    let [pieces, round, bytesInRound] = [0, this.round, 0];
    this.open++;
    return {
      took: (bytes) => {
        bytesInRound = (round === this.round ? bytesInRound : 0) + bytes;
        round = this.round;
        const socket = ++pieces >= FROM_PIECES && sockets.get(body);
        if (!socket) return;
        if (this.open >= FROM_STREAMS && bytesInRound <= UP_TO_BYTES) this.rest(socket);
        else this.wake(socket);
      },
      [Symbol.dispose]: () => {
        this.open--;
        const socket = sockets.get(body);
        if (socket) this.wake(socket);
      },
    };
  }

  private rest(socket: Stoppable): void {
    if (this.resting.has(socket)) return;
    socket._handle?.readStop?.();
    this.resting.add(socket);
    this.timer ??= setInterval(() => this.nextRound(), REST_MS);
  }

  private wake(socket: Stoppable): void {
    if (this.resting.delete(socket) && !socket.destroyed && socket._handle?.reading) socket._handle.readStart?.();
  }

  private nextRound(): void {
    this.round++;
    if (!this.resting.size) {
      clearInterval(this.timer);
      this.timer = undefined;
    }
    for (const socket of this.resting) this.wake(socket);
    setImmediate(this.afterRound);
  }
}
