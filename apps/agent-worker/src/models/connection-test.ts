import { randomUUIDv7 } from 'node:crypto';
import { chargeOf, fund, type Model, type ModelReply, type ModelRequest } from '@muster/agent';
import type { ConnectionTest, ToolSpec, TurnError } from '@muster/contracts';
import { type Db, openLoneCall, settleLoneCall } from '@muster/store';
import { z } from 'zod';
import { type ModelServices, ModelUser } from './model-user.ts';

const TEST_SECONDS = 60;

const PING: ToolSpec = {
  name: 'ping',
  description: 'Shows that tool calls work.',
  arguments: z.object({ word: z.string() }),
  tier: 'read',
  repeatable: true,
};

const requestFor = (textMode: boolean): ModelRequest => ({
  system: 'This is a test of the connection.',
  history: [{ role: 'user', text: 'Call the tool ping with the word "hello".' }],
  tools: [PING],
  forcedTool: PING.name,
  answerOnly: false,
  textMode,
});

type Outcome = Omit<ConnectionTest, 'model' | 'durationMs'>;

async function billed(
  db: Db,
  owner: { userId: string; model: string },
  model: Model,
  request: ModelRequest,
): Promise<(ModelReply & { costUsd: string | null }) | TurnError> {
  const callId = randomUUIDv7();
  const funded = await fund(model, request, callId);
  if ('code' in funded) return funded;
  await openLoneCall(db, { id: callId, kind: 'test', ...owner, ...funded });
  const sentAt = Date.now();
  let firstTokenMs: number | null = null;
  const reply = await model.call(
    { ...request, outputCap: funded.outputCap },
    () => (firstTokenMs ??= Date.now() - sentAt),
  );
  const charge = chargeOf(model, reply, request);
  await settleLoneCall(db, {
    callId,
    finish: reply.finish,
    usage: reply.usage,
    ...charge,
    durationMs: Date.now() - sentAt,
    firstTokenMs,
  });
  return { ...reply, costUsd: charge.costUsd };
}

function verdictOn(reply: ModelReply, textMode: boolean): Pick<Outcome, 'ok' | 'detail' | 'error'> {
  if (reply.failure)
    return {
      ok: false,
      detail: reply.failure.detail,
      error: { code: reply.failure.code, detail: reply.failure.detail },
    };
  if (reply.finish === 'cancelled')
    return { ok: false, detail: `There was no whole answer within ${TEST_SECONDS} s.`, error: null };
  if (!reply.toolCalls.some((call) => call.name === PING.name && !call.malformed)) {
    return {
      ok: false,
      detail: 'The model answered, but did not call the tool. It may need textMode, or be unable to use tools.',
      error: null,
    };
  }
  return {
    ok: true,
    detail: textMode ? 'The model called the tool, in text mode.' : 'The model called the tool.',
    error: null,
  };
}

/** Asks a model for one small tool call, in text mode if its server refuses tools. */
export async function testConnection(
  services: ModelServices,
  owner: { userId: string; model: string },
): Promise<ConnectionTest> {
  const [id, startedAt, deadline] = [randomUUIDv7(), Date.now(), AbortSignal.timeout(TEST_SECONDS * 1000)];
  const user = new ModelUser(
    services,
    { id, epoch: 0, seconds: 2 * TEST_SECONDS },
    { workspaceId: null, sessionId: null },
    deadline,
  );
  function noRoom(error: unknown): TurnError {
    if (!deadline.aborted) throw error;
    return { code: 'provider_rate_limit', detail: `The provider or a budget had no room within ${TEST_SECONDS} s.` };
  }
  const notSent = (error: TurnError): Outcome => ({
    ok: false,
    textMode: false,
    detail: error.detail,
    error,
    costUsd: '0',
  });
  const attempt = async (refusedTools: boolean): Promise<Outcome> => {
    const model = await user.reserve({ id, ...owner, tuning: {}, priority: 'normal' }, deadline).catch(noRoom);
    if ('code' in model) return notSent(model);
    const textMode = refusedTools || model.textMode;
    const reply = await billed(services.db, owner, model, requestFor(textMode)).catch(noRoom);
    if ('code' in reply) return notSent(reply);
    if (reply.failure?.code === 'tools_unsupported' && !textMode) return attempt(true);
    return { ...verdictOn(reply, textMode), textMode, costUsd: reply.costUsd };
  };
  try {
    return { model: owner.model, ...(await attempt(false)), durationMs: Date.now() - startedAt };
  } finally {
    await user.close();
  }
}
