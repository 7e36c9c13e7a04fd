import { PassThrough } from 'node:stream';
import { messageOf, Refusal } from '@muster/contracts';
import type { Stream } from '@muster/sandbox';
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import { z } from 'zod';
import type { Shell, ShellCommand } from '../shell.ts';

const ANSWER_MS = 60_000;
const LIFETIME_MS = 24 * 3_600_000;
const SAID_CHARS = 500;

const Configuration = z.object({ items: z.array(z.unknown()) });

/** JSON-RPC with a process in the sandbox. A request fails, with the reason, if that ends or stays silent. */
export class Connection {
  readonly rpc: MessageConnection;
  isOver = false;
  private readonly input = new PassThrough();
  private readonly output = new PassThrough();
  private readonly stopping = new AbortController();
  private said = '';

  constructor(private readonly name: string) {
    this.rpc = createMessageConnection(new StreamMessageReader(this.output), new StreamMessageWriter(this.input));
    // A server waits for the answers to its own requests, and none of them needs more than "nothing".
    this.rpc.onRequest((_, params) => Configuration.safeParse(params).data?.items.map(() => null) ?? null);
    this.rpc.onError(() => this.stop());
    this.rpc.listen();
  }

  async start(shell: Shell, command: ShellCommand): Promise<void> {
    const onOutput = (bytes: Buffer, stream: Stream): void => {
      if (stream === 'stdout') this.output.write(bytes);
      else this.said = (this.said + bytes.toString()).slice(-SAID_CHARS);
    };
    const { ended } = await shell.start(command, {
      timeoutMs: LIFETIME_MS,
      input: this.input,
      onOutput,
      signal: this.stopping.signal,
    });
    void ended.then((exit) => this.stop(exit.kind === 'stopped' ? exit.why : undefined));
  }

  async request<Reply extends z.ZodType>(method: string, params: object, reply: Reply): Promise<z.output<Reply>> {
    const timer = setTimeout(() => this.stop(`it gave no answer within ${ANSWER_MS / 1000} s`), ANSWER_MS);
    try {
      return reply.parse(await this.rpc.sendRequest(method, params));
    } catch (error) {
      const why = error instanceof z.ZodError ? 'its answer is of a kind that Muster cannot use' : messageOf(error);
      const what = this.isOver ? `is not running: ${this.said.trim() || 'it ended'}` : `could not do that: ${why}`;
      throw new Refusal('unavailable', `The language server ${this.name} ${what}`);
    } finally {
      clearTimeout(timer);
    }
  }

  notify(method: string, params: object): void {
    // Sending fails only when the server has ended, which the next request reports.
    if (!this.isOver) this.rpc.sendNotification(method, params).catch(() => {});
  }

  stop(why?: string): void {
    if (this.isOver) return;
    this.isOver = true;
    this.said = why ?? this.said;
    this.stopping.abort();
    this.rpc.dispose();
  }
}
