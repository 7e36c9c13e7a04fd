import type { DeltaKind, ModelReply, ModelRequest } from '@muster/agent';
import type { Dialect as DialectName } from '@muster/contracts';
import { Agent, type Dispatcher } from 'undici';
import type { Dialect, Endpoint } from './dialect.ts';
import { BadAnswer, type Fault, httpFault, thrownFault, toFailure } from './failures.ts';
import { decoder } from './openai-chat/decode.ts';
import { encode } from './openai-chat/encode.ts';
import { ReplyBuilder } from './reply-builder.ts';

const DIALECTS: Record<DialectName, Dialect> = { 'openai-chat': { encode, decoder } };

const ERROR_BODY_BYTES = 64 * 1024;
const LINGER_MS = 1000;

/** Calls models over connections that are kept open and shared by all sessions. */
export class ProviderClient {
  // No limit on the whole: a long answer that keeps arriving is no fault.
  private readonly agent = new Agent({
    connectTimeout: 15_000,
    headersTimeout: 120_000,
    bodyTimeout: 300_000,
    keepAliveTimeout: 30_000,
  });

  /** Sends exactly one request. A failure or an abort is a reply too, with what had arrived. */
  async call(
    endpoint: Endpoint,
    request: ModelRequest,
    onDelta: (kind: DeltaKind, text: string) => void,
    signal: AbortSignal,
  ): Promise<ModelReply> {
    const reply = new ReplyBuilder(onDelta);
    let fault: Fault | undefined;
    try {
      fault = await this.stream(endpoint, request, reply, signal);
    } catch (error) {
      if (signal.aborted && !reply.ended) return reply.partial('cancelled');
      // A connection that breaks after the end has cost nothing.
      fault = reply.fault ?? (reply.ended ? undefined : thrownFault(error));
    }
    return fault ? { ...reply.partial('error'), failure: toFailure(fault, endpoint) } : reply.whole();
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async stream(
    endpoint: Endpoint,
    request: ModelRequest,
    reply: ReplyBuilder,
    signal: AbortSignal,
  ): Promise<Fault | undefined> {
    const dialect = DIALECTS[endpoint.dialect];
    const wire = dialect.encode(endpoint, request);
    const { origin, pathname, search } = new URL(endpoint.baseUrl);
    const { statusCode, headers, body } = await this.agent.request({
      origin,
      path: `${pathname.replace(/\/+$/, '')}/${wire.path}${search}`,
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': 'muster', ...wire.headers },
      body: wire.body,
      signal,
    });
    if (statusCode >= 300) return httpFault(statusCode, headers, await readStart(body));

    const { start } = await feed(body, dialect.decoder(reply), reply);
    if (reply.fault || reply.ended || reply.finish) return reply.fault;
    if (/^\s*[<{[]/.test(start)) throw new BadAnswer(`it is not an event stream, so check the base URL: ${start}`);
    throw new Error('the stream ended before the answer did');
  }
}

/** Passes the body to the decoder, and returns how it began. */
async function feed(
  body: Dispatcher.ResponseData['body'],
  decode: (text: string) => void,
  reply: ReplyBuilder,
): Promise<{ start: string }> {
  const utf8 = new TextDecoder();
  let start = '';
  let linger: NodeJS.Timeout | undefined;
  try {
    for await (const bytes of body) {
      const text = utf8.decode(bytes, { stream: true });
      if (start.length < 300) start += text.slice(0, 300);
      decode(text);
      // Reading to the end lets the connection be used again, but a server that keeps it open is not waited for.
      if (reply.ended || reply.fault) linger ??= setTimeout(() => body.destroy(), LINGER_MS);
    }
  } finally {
    clearTimeout(linger);
  }
  // Some servers leave out the blank line after their last event. One that is only half there is no event.
  try {
    decode('\n\n');
  } catch (error) {
    if (!(error instanceof BadAnswer)) throw error;
  }
  return { start };
}

async function readStart(body: Dispatcher.ResponseData['body']): Promise<string> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of body) {
      parts.push(part);
      size += part.length;
      if (size > ERROR_BODY_BYTES) break;
    }
  } catch {
    // The status says enough.
  }
  return Buffer.concat(parts).toString('utf8', 0, ERROR_BODY_BYTES);
}
