import { type Connection, weakMemoize } from '@muster/contracts';
import type { DeltaKind, ModelReply, ModelRequest } from '@muster/core';
import { BadAnswer, DIALECTS } from '@muster/dialects';
import { type Endpoint, urlOf } from './access.ts';
import { AnswerReader } from './answer-reader.ts';
import { BodyWriter } from './body-writer.ts';
import { adaptToCloud } from './clouds/wire.ts';
import { extrasWithin, withExtras } from './extra-body.ts';
import { httpFault, refusalFault, streamFault, thrownFault, toFailure } from './failures.ts';
import { eventReader } from './framing.ts';
import type { Http } from './http.ts';
import type { ModelSocket } from './model-socket.ts';
import { withOutputLimit } from './output-cap.ts';
import { madeBy, PromptBuilder, wireName } from './prompt.ts';
import { ReplyBuilder } from './reply-builder.ts';
import type { Tap } from './tap.ts';
import { withWrittenCalls } from './text-mode/reply.ts';
import { toTextMode } from './text-mode/request.ts';

const callUrlOf = weakMemoize((connection: Connection) => urlOf({ connection }, DIALECTS[connection.dialect].path));

export interface Attempt {
  endpoint: Endpoint;
  request: ModelRequest;
  onDelta(kind: DeltaKind, text: string): void;
  signal: AbortSignal;
  /** The session's own, for a provider that is set to use one. */
  socket?: ModelSocket;
  /** The session's own, which know its last request. */
  prompts?: PromptBuilder;
  writer?: BodyWriter;
  tap?: Tap;
}

/** Sends exactly one request. A failure or an abort is a reply too, with what had arrived. */
export async function callModel(http: Http, attempt: Attempt): Promise<ModelReply> {
  const { endpoint, request, signal } = attempt;
  const textMode = request.textMode || endpoint.profile.textMode;
  const reply = new ReplyBuilder(attempt.onDelta, madeBy(endpoint), endpoint.profile.tuning.fast === 'on');
  try {
    await stream(http, { ...attempt, request: textMode ? toTextMode(request) : request }, reply);
  } catch (error) {
    if (signal.aborted && !reply.ended) return { ...reply.partial('cancelled'), reportedUsd: undefined };
    // A connection that breaks after the end has cost nothing.
    if (!reply.ended) reply.fault ??= thrownFault(error);
  }
  // Another server's cost may be in any currency.
  if (!endpoint.profile.quirks.reportsCost) reply.reportedUsd = undefined;
  if (reply.isTurnedAway) reply.reportedUsd ??= 0;
  if (reply.fault) return { ...reply.partial('error'), failure: toFailure(reply.fault, endpoint) };
  if (reply.isRefused)
    return { ...reply.partial('content_filter'), failure: toFailure(refusalFault(reply.refusal), endpoint) };

  const names = request.tools.map((tool) => tool.name);
  const whole = names.length ? withWrittenCalls(reply.whole(), names, textMode && !request.answerOnly) : reply.whole();
  const toolCalls = whole.toolCalls.map((call) => ({
    ...call,
    name: names.find((name) => wireName(name) === call.name) ?? call.name,
  }));
  return { ...whole, toolCalls };
}

async function stream(http: Http, attempt: Attempt, reply: ReplyBuilder): Promise<void> {
  const { endpoint, request, signal, socket, tap, prompts = new PromptBuilder(), writer = new BodyWriter() } = attempt;
  const { connection } = endpoint;
  const dialect = DIALECTS[connection.dialect];
  const prompt = prompts.build(endpoint, request);
  const encoded = dialect.encode({ ...endpoint, profile: withOutputLimit(request, endpoint) }, prompt);
  const body = withExtras(
    encoded.body,
    request.outputCap ? extrasWithin(connection.extraBody, request.outputCap) : connection.extraBody,
  );
  if (
    connection.websocket &&
    (await socket?.send({ endpoint, prompt, body, tap }, http.dispatcherFor(endpoint), reply, signal))
  )
    return;

  using reader = new AnswerReader(eventReader(dialect.framing, dialect.decoder(reply)), reply, tap);
  const sent = adaptToCloud(endpoint, { body, headers: encoded.headers });
  const post = {
    json: writer.write(sent.body),
    headers: sent.headers,
    timeoutSeconds: endpoint.profile.timeoutSeconds,
  };
  const take = sent.unwrap ? await sent.unwrap(reader.take) : reader.take;
  const url = sent.url ?? callUrlOf(connection);
  tap?.sent(url, sent.body);
  const refused = await http.post(endpoint, url, post, signal, take);
  if (refused) {
    tap?.received(refused.body);
    reply.fault = httpFault(refused.status, refused.headers, refused.body);
    return;
  }
  const start = reader.end();
  if (reply.fault || reply.ended || reply.finish) return;
  if (dialect.framing === 'ndjson' || !/^\s*[<{[]/.test(start))
    throw new Error('the stream ended before the answer did');
  // Some gateways send an error as a plain body with status 200.
  if (!/^\s*(\[\s*)?\{\s*"error"/.test(start))
    throw new BadAnswer(`it is not an event stream, so check the base URL: ${start}`);
  reply.fault = streamFault(start);
}
