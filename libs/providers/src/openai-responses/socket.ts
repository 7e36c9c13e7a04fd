import { hash } from 'node:crypto';
import { type Dispatcher, WebSocket } from 'undici';
import { z } from 'zod';
import { headersOf, urlOf } from '../access.ts';
import type { Endpoint, Fields } from '../dialect.ts';
import { type Fault, httpFault } from '../failures.ts';
import { tryJson, wellFormedJson } from '../json.ts';
import type { Prompt } from '../prompt.ts';
import type { ReplyBuilder } from '../reply-builder.ts';
import { TIMEOUTS } from '../timeouts.ts';
import { decoder } from './decode.ts';
import { itemsOf } from './encode.ts';

const Refused = z.object({
  type: z.literal('error'),
  status: z.int().optional(),
  headers: z.record(z.string(), z.coerce.string()).optional().catch(undefined),
});

/** The server has forgotten the conversation, or wants a new connection. */
const START_OVER = /previous_response_not_found|websocket_connection_limit_reached/;

const fingerprint = (value: unknown): string => hash('sha256', JSON.stringify(value));

/** One session's WebSocket to Responses, on which a step sends only what is new. */
export class ResponsesSocket {
  private open: { socket: WebSocket; to: string } | undefined;
  private last: { responseId: string; request: string } | undefined;
  private unreachable: string | undefined;

  /** Resolves with false if nothing was submitted, which is the only case in which HTTP may be tried. */
  async send(
    { endpoint, prompt, body }: { endpoint: Endpoint; prompt: Prompt; body: Fields },
    dispatcher: Dispatcher,
    reply: ReplyBuilder,
    signal: AbortSignal,
  ): Promise<boolean> {
    const socket = await this.connect(endpoint, dispatcher, signal);
    if (!socket) return false;
    const { stream: _stream, background: _background, input, ...settings } = body;
    const message = {
      type: 'response.create',
      ...settings,
      ...(this.continuation(settings, prompt, endpoint) ?? { input }),
    };
    this.last = undefined;
    // The next step names this reply, and pairs its results by the provider's own ids.
    reply.needsParts = true;
    try {
      await exchange(socket, wellFormedJson(message), reply, signal);
    } finally {
      if (reply.fault || !reply.ended) this.close();
    }
    if (this.open && reply.responseId)
      this.last = { responseId: reply.responseId, request: fingerprint([settings, input]) };
    return true;
  }

  close(): void {
    this.open?.socket.close();
    this.open = undefined;
    this.last = undefined;
  }

  /** Only if all up to the last reply is just what this connection was sent and answered. */
  private continuation(settings: Fields, { messages }: Prompt, { profile }: Endpoint): Fields | undefined {
    const at = messages.findLastIndex(({ role }) => role === 'assistant');
    const answer = messages[at];
    if (!this.last || answer?.role !== 'assistant' || answer.responseId !== this.last.responseId) return undefined;
    if (fingerprint([settings, itemsOf(messages.slice(0, at), profile)]) !== this.last.request) return undefined;
    return { previous_response_id: this.last.responseId, input: itemsOf(messages.slice(at + 1), profile) };
  }

  private async connect(
    endpoint: Endpoint,
    dispatcher: Dispatcher,
    signal: AbortSignal,
  ): Promise<WebSocket | undefined> {
    const [url, headers] = [urlOf(endpoint, 'responses'), headersOf(endpoint)];
    const to = fingerprint([url, headers]);
    if (this.open?.to === to && this.open.socket.readyState === WebSocket.OPEN) return this.open.socket;
    this.close();
    if (this.unreachable === to) return undefined;

    const socket = new WebSocket(url, { headers, dispatcher });
    const giveUp = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUTS.connectMs)]);
    const connected = await new Promise<boolean>((resolve) => {
      socket.addEventListener('open', () => resolve(true));
      socket.addEventListener('error', () => resolve(false));
      giveUp.addEventListener('abort', () => resolve(false));
    });
    if (connected) this.open = { socket, to };
    else socket.close();
    signal.throwIfAborted();
    if (!connected) this.unreachable = to;
    return this.open?.socket;
  }
}

/** Over a socket, what HTTP says with its status comes as the first event. */
function refusalIn(event: string): Fault | undefined {
  const refused = Refused.safeParse(tryJson(event)).data;
  if (refused && START_OVER.test(event)) return { ...httpFault(503, {}, event), retryable: true };
  return refused?.status ? httpFault(refused.status, refused.headers ?? {}, event) : undefined;
}

async function exchange(socket: WebSocket, message: string, reply: ReplyBuilder, signal: AbortSignal): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const listening = new AbortController();
  const options = { signal: listening.signal };
  const decode = decoder(reply);
  const silence = setTimeout(() => reject(new Error('the WebSocket was silent for too long')), TIMEOUTS.idleMs);
  let isFirst = true;
  const onEvent = (event: string): void => {
    silence.refresh();
    reply.fault = isFirst ? refusalIn(event) : undefined;
    isFirst = false;
    if (!reply.fault) decode(event);
    if (reply.ended || reply.fault) {
      listening.abort();
      resolve();
    }
  };
  socket.addEventListener('message', ({ data }) => Promise.try(onEvent, String(data)).catch(reject), options);
  socket.addEventListener('close', () => reject(new Error('the WebSocket closed before the answer ended')), options);
  signal.addEventListener('abort', () => reject(signal.reason), options);
  try {
    signal.throwIfAborted();
    socket.send(message);
    await promise;
  } finally {
    clearTimeout(silence);
    listening.abort();
  }
}
