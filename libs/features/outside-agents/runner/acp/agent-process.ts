import { PassThrough, Readable, Writable } from 'node:stream';
import {
  type ClientApp,
  type ClientCapabilities,
  type ClientContext,
  type InitializeResponse,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk/unstable';
import { messageOf } from '@muster/contracts';
import type { Ending } from '@muster/runner-kit';
import { OUTSIDE_LIMITS } from '../../contract/values.ts';

const LAST_WORDS_CHARS = 1500;
const TO_EXIT_MS = 1000;

interface Pipes {
  input: Readable;
  signal: AbortSignal;
  onOutput(bytes: Buffer, stream: 'stdout' | 'stderr'): void;
}

/** Runs the agent. With `inTerminal` it gets one, and more arguments and variables. */
export type Launch = (pipes: Pipes, inTerminal?: { args: string[]; env: Record<string, string> }) => Promise<Ending>;

/** An agent's process, and the connection to it. */
export class AgentProcess {
  readonly agent: ClientContext;
  /** Set from when it has ended, or is made to. */
  whyEnded: string | undefined;
  private readonly input = new PassThrough();
  private readonly stopping = new AbortController();
  private readonly ended: Promise<void>;
  private readonly closed: AbortSignal;
  private lastWords = '';

  constructor(launch: Launch, app: ClientApp, onStderr?: (text: string) => void) {
    const output = new PassThrough().on('error', () => {});
    const onOutput: Pipes['onOutput'] = (bytes, stream) => {
      if (stream === 'stdout') return void output.write(bytes);
      this.lastWords = (this.lastWords + bytes).slice(-LAST_WORDS_CHARS);
      onStderr?.(bytes.toString());
    };
    this.input.on('error', () => {});
    this.ended = launch({ input: this.input, signal: this.stopping.signal, onOutput }).then(({ how }) => {
      const said = this.lastWords.trim().toWellFormed();
      this.whyEnded ??= said ? `${how} It said: ${said}` : how;
      output.end();
    });
    const stream = ndJsonStream(Writable.toWeb(this.input), Readable.toWeb(output) as ReadableStream<Uint8Array>, {
      maxMessageBytes: OUTSIDE_LIMITS.messageBytes,
    });
    const connection = app.connect(stream);
    this.agent = connection.agent;
    this.closed = connection.signal;
    this.closed.addEventListener('abort', () => void this.stop(messageOf(this.closed.reason)));
  }

  async initialize(changed: ClientCapabilities = {}): Promise<InitializeResponse> {
    const offered = await this.promptly(
      this.agent.request('initialize', {
        protocolVersion: PROTOCOL_VERSION,
        clientInfo: { name: 'muster', version: String(PROTOCOL_VERSION) },
        clientCapabilities: {
          fs: { readTextFile: true, writeTextFile: true },
          terminal: true,
          auth: { terminal: true },
          ...changed,
        },
      }),
    );
    if (offered.protocolVersion === PROTOCOL_VERSION) return offered;
    throw new Error(`It speaks version ${offered.protocolVersion} of the protocol, and Muster ${PROTOCOL_VERSION}.`);
  }

  /** A program that does not speak the protocol would never answer. */
  async promptly<Reply>(request: Promise<Reply>): Promise<Reply> {
    const why = `It gave no answer in ${OUTSIDE_LIMITS.startSeconds} s. Does this command speak the Agent Client Protocol?`;
    using _timer = setTimeout(() => void this.stop(why), OUTSIDE_LIMITS.startSeconds * 1000);
    return await request;
  }

  /** Why a request failed. */
  explain(error: unknown): string {
    const data = error instanceof RequestError && error.data ? ` ${JSON.stringify(error.data)}` : '';
    return (this.whyEnded ?? messageOf(error) + data).slice(0, 2 * LAST_WORDS_CHARS).toWellFormed();
  }

  /** It gets a moment to end by itself. */
  async stop(why = 'It was stopped.'): Promise<void> {
    this.whyEnded ??= why;
    this.input.end();
    using _timer = setTimeout(() => this.stopping.abort(), TO_EXIT_MS);
    await this.ended;
  }
}
