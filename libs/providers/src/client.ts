import type { DeltaKind, ModelReply, ModelRequest } from '@muster/agent';
import type { Dialect as DialectName } from '@muster/contracts';
import { urlOf } from './access.ts';
import { anthropic } from './anthropic/index.ts';
import type { Dialect, Endpoint } from './dialect.ts';
import { BadAnswer, httpFault, streamFault, thrownFault, toFailure } from './failures.ts';
import { eventReader } from './framing.ts';
import { type Body, type Http, readStart } from './http.ts';
import { wellFormedJson, withExtras } from './json.ts';
import { ollama } from './ollama/index.ts';
import { openAiChat } from './openai-chat/index.ts';
import { openAiResponses } from './openai-responses/index.ts';
import type { ResponsesSocket } from './openai-responses/socket.ts';
import { extrasWithin } from './output-cap.ts';
import { madeBy, toPrompt, wireName } from './prompt.ts';
import { ReplyBuilder } from './reply-builder.ts';
import { fromTextMode } from './text-mode/reply.ts';
import { toTextMode } from './text-mode/request.ts';

export const DIALECTS: Record<DialectName, Dialect> = {
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic,
  ollama,
};

const LINGER_MS = 1000;

export interface Attempt {
  endpoint: Endpoint;
  request: ModelRequest;
  onDelta(kind: DeltaKind, text: string): void;
  signal: AbortSignal;
  /** The session's own, for a provider that is set to use one. */
  socket?: ResponsesSocket;
}

/** Sends exactly one request. A failure or an abort is a reply too, with what had arrived. */
export async function callModel(http: Http, attempt: Attempt): Promise<ModelReply> {
  const { endpoint, request, signal } = attempt;
  const textMode = request.textMode || endpoint.profile.textMode;
  const reply = new ReplyBuilder(attempt.onDelta, madeBy(endpoint), endpoint.profile.tuning.fast === 'on');
  try {
    await stream(http, { ...attempt, request: textMode ? toTextMode(request) : request }, reply);
  } catch (error) {
    if (signal.aborted && !reply.ended) return reply.partial('cancelled');
    // A connection that breaks after the end has cost nothing.
    if (!reply.ended) reply.fault ??= thrownFault(error);
  }
  if (reply.fault) return { ...reply.partial('error'), failure: toFailure(reply.fault, endpoint) };

  const names = request.tools.map((tool) => tool.name);
  const whole = textMode && !request.answerOnly ? fromTextMode(reply.whole(), names) : reply.whole();
  const toolCalls = whole.toolCalls.map((call) => ({
    ...call,
    name: names.find((name) => wireName(name) === call.name) ?? call.name,
  }));
  return { ...whole, toolCalls };
}

async function stream(http: Http, { endpoint, request, signal, socket }: Attempt, reply: ReplyBuilder): Promise<void> {
  const { connection } = endpoint;
  const dialect = DIALECTS[connection.dialect];
  const prompt = toPrompt(endpoint, request);
  const encoded = dialect.encode(
    { ...endpoint, profile: { ...endpoint.profile, outputLimit: request.outputCap ?? endpoint.profile.outputLimit } },
    prompt,
  );
  const body = withExtras(
    encoded.body,
    request.outputCap ? extrasWithin(connection.extraBody, request.outputCap) : connection.extraBody,
  );
  const bySocket = connection.websocket && dialect === openAiResponses;
  if (bySocket && (await socket?.send({ endpoint, prompt, body }, http.dispatcherFor(endpoint), reply, signal))) return;

  const response = await http.request(endpoint, urlOf(endpoint, dialect.path), signal, {
    json: wellFormedJson(body),
    headers: encoded.headers,
  });
  if (response.statusCode >= 300) {
    reply.fault = httpFault(response.statusCode, response.headers, await readStart(response.body));
    return;
  }
  const start = await feed(response.body, eventReader(dialect.framing, dialect.decoder(reply)), reply);
  if (reply.fault || reply.ended || reply.finish) return;
  if (dialect.framing === 'ndjson' || !/^\s*[<{[]/.test(start))
    throw new Error('the stream ended before the answer did');
  // Some gateways send an error as a plain body with status 200.
  if (!/^\s*\{\s*"error"/.test(start))
    throw new BadAnswer(`it is not an event stream, so check the base URL: ${start}`);
  reply.fault = streamFault(start);
}

/** Passes the body to the decoder, and returns how it began. */
async function feed(body: Body, decode: (text: string) => void, reply: ReplyBuilder): Promise<string> {
  const utf8 = new TextDecoder();
  let start = '';
  let linger: NodeJS.Timeout | undefined;
  try {
    for await (const bytes of body) {
      const text = utf8.decode(bytes, { stream: true });
      if (start.length < 2000) start += text.slice(0, 2000);
      decode(text);
      // Reading to the end lets the connection be used again, but a server that keeps it open is not waited for.
      if (reply.ended || reply.fault) linger ??= setTimeout(() => body.destroy(), LINGER_MS);
    }
  } finally {
    clearTimeout(linger);
  }
  // Some servers leave out the line ends after their last event. One that is only half there is no event.
  try {
    decode('\n\n');
  } catch (error) {
    if (!(error instanceof BadAnswer)) throw error;
  }
  return start;
}
