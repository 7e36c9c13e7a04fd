import type { Duplex } from 'node:stream';
import { SOCKET_CLOSE } from '@muster/contracts';
import type { Sockets } from '@muster/gateway-kit';
import type { Masker } from '@muster/secrets';
import { TERMINAL_LIMITS, TerminalInput, TerminalOutput } from '../contract/index.ts';
import { lineOf, messagesIn } from '../rules/lines.ts';
import { MaskedOutput } from './masked-output.ts';

type Socket = Awaited<ReturnType<Sockets['accept']>>;

const NORMAL = 1000;
const INVALID_DATA = 1007;
const UNSENT_BYTES = 128 * 1024;

function inputIn(text: string): TerminalInput | undefined {
  try {
    return TerminalInput.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Joins a client's socket to a runner's stream. Each side is read only as fast as the other takes it. */
export class Relay {
  private readonly output: MaskedOutput;
  /** Both are offsets. They stay equal for a client that acknowledges nothing. */
  private sent = 0;
  private acknowledged: number | undefined;
  private onProgress = (): void => {};

  constructor(
    private readonly socket: Socket,
    private readonly stream: Duplex,
    private readonly secrets: { masker(): Masker; refresh(): Promise<void> },
    expectsAcks: boolean,
  ) {
    this.output = new MaskedOutput(secrets.masker, (text, offset) => {
      this.sent = offset;
      if (!expectsAcks) this.acknowledged = offset;
      this.acknowledged ??= offset - text.length;
      this.send({ type: 'output', text, offset });
    });
    socket.on('message', (data) => this.receive(String(data)));
    stream.on('drain', () => socket.resume());
    stream.on('close', () => this.onProgress());
  }

  /** Ends when either side does, and never rejects. */
  async run(): Promise<void> {
    const { socket, output, stream } = this;
    try {
      for await (const message of messagesIn(stream.setEncoding('utf8'), TerminalOutput)) {
        await this.secrets.refresh();
        if (message.type === 'exit') {
          output.flush();
          this.send(message);
          return socket.close(NORMAL);
        }
        output.write(message.text, message.offset);
        if (this.isBehind) await this.catchUp();
      }
    } catch {
      // The runner, NATS or the bucket has gone. The client's next try finds out which.
    } finally {
      output.pause();
      socket.resume();
    }
    socket.close(SOCKET_CLOSE.tryAgain, 'The connection to the tool-runner was lost. Connect again.');
  }

  private get isBehind(): boolean {
    const chars = this.sent - (this.acknowledged ?? 0);
    return this.socket.bufferedAmount > UNSENT_BYTES || chars > TERMINAL_LIMITS.unacknowledgedChars;
  }

  private async catchUp(): Promise<void> {
    this.output.pause();
    while (this.isBehind && !this.stream.destroyed)
      await new Promise<void>((resolve) => {
        this.onProgress = resolve;
      });
    this.output.resume();
  }

  private send(message: TerminalOutput): void {
    this.socket.send(JSON.stringify(message), () => this.onProgress());
  }

  private receive(text: string): void {
    const message = inputIn(text);
    if (!message)
      return this.socket.close(INVALID_DATA, 'A message must be an input, a resize or an ack, within the limits.');
    if (message.type === 'ack') {
      this.acknowledged = Math.max(this.acknowledged ?? 0, message.offset);
      return this.onProgress();
    }
    if (message.type === 'input') this.output.typed(message.text);
    if (this.stream.writable && !this.stream.write(lineOf(message))) this.socket.pause();
  }
}
