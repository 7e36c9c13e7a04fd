import { type DraftOf, type Held, keptBy, type ToolSpec, type TurnError } from '@muster/contracts';
import { askFor, byteLength, type Charge, chargeFor, holdOf, outputWithin } from '@muster/metering';
import { z } from 'zod';
import type { Model, ModelReply, ModelRequest } from './ports.ts';
import type { Message } from './state.ts';

const TOKENS_PER_MESSAGE = 4;
// What a provider adds to a request that has tools.
const PREAMBLE_TOKENS = 500;
// Anthropic's rate. Most others count fewer.
const PIXELS_PER_TOKEN = 750;
/** No tokenizer makes more tokens than a text has bytes. The prompt and the tools are plain English and JSON. */
const BYTES_PER_TOKEN = { usual: 4, worst: 1, worstOfOurOwn: 3 };

// Messages and tools never change, and a long turn would otherwise measure its whole history at every step.
const bytesIn = keptBy((message: Message) =>
  byteLength(message.text + (message.role === 'assistant' ? JSON.stringify(message.toolCalls) : '')),
);
const schemaBytes = keptBy(
  (schema: ToolSpec['arguments']) =>
    JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })).length,
);

const toolBytes = keptBy((tools: ModelRequest['tools']) =>
  tools.reduce((sum, tool) => sum + tool.name.length + tool.description.length + schemaBytes(tool.arguments), 0),
);

const ownBytes = ({ system, tools }: ModelRequest): number => system.length + toolBytes(tools);

function tokensIn(messages: readonly Message[], bytesPerToken: number): number {
  const pixels = (message: Message): number =>
    message.role === 'tool' ? (message.images ?? []).reduce((sum, { width, height }) => sum + width * height, 0) : 0;
  return Math.ceil(
    messages.reduce(
      (sum, message) =>
        sum + TOKENS_PER_MESSAGE + bytesIn(message) / bytesPerToken + pixels(message) / PIXELS_PER_TOKEN,
      0,
    ),
  );
}

export const estimateInputTokens = (request: ModelRequest): number =>
  Math.ceil(ownBytes(request) / BYTES_PER_TOKEN.usual) + tokensIn(request.history, BYTES_PER_TOKEN.usual);

/** What this model has counted before is taken at its word, and only the rest at its worst. */
function worstInputTokens(request: ModelRequest, { name, contextWindow }: Model): number {
  const { history } = request;
  const at = history.findLastIndex(
    (message) => message.role === 'assistant' && message.model === name && message.tokens,
  );
  const last = history[at];
  const counted = last?.role === 'assistant' ? (last.tokens ?? 0) : 0;
  const own = Math.ceil(ownBytes(request) / BYTES_PER_TOKEN.worstOfOurOwn) + PREAMBLE_TOKENS;
  return Math.min(
    counted + own + tokensIn(history.slice(at + 1), BYTES_PER_TOKEN.worst),
    contextWindow ?? Number.POSITIVE_INFINITY,
  );
}

export interface Funded extends Pick<DraftOf<'model.started'>, 'holdUsd' | 'capped'> {
  held: Held;
  /** Under a budget, the answer must be no longer than what is held for it. */
  outputCap: number | undefined;
}

/** Holds a call's worst-case cost against its budgets, or as much of its answer as they leave room for. */
export async function fund(model: Model, request: ModelRequest, callId: string): Promise<Funded | TurnError> {
  const [{ tariff }, fast, input] = [model, model.tuning.fast === 'on', worstInputTokens(request, model)];
  const full = { input, output: model.fullAnswerTokens(input) };
  const grant = await model.hold(callId, askFor(tariff, full, fast));
  if (grant && 'code' in grant) return grant;
  const held = grant ? { input, output: outputWithin(grant.usd, tariff, full, fast) } : full;
  return {
    held: {
      ...held,
      ...(tariff.cachesAnHour && { cachesAnHour: true }),
      ...(fast && { fast }),
      ...(tariff.factor !== '1' && { factor: tariff.factor }),
    },
    holdUsd: holdOf(tariff, held, fast),
    outputCap: grant ? held.output : undefined,
    ...(held.output < full.output && { capped: true }),
  };
}

export function chargeOf(model: Model, reply: ModelReply, request: ModelRequest): Charge {
  const output = reply.text + reply.toolCalls.map((call) => call.name + JSON.stringify(call.arguments)).join('');
  const inputTokens = reply.usage ? 0 : estimateInputTokens(request);
  return chargeFor(
    { ...reply, refused: reply.failure?.refused ?? false, inputTokens, output },
    model.tariff,
    model.tuning.fast === 'on',
  );
}
