import { type DraftOf, type Held, parametersOf, type ToolSpec, type TurnError, weakMemoize } from '@muster/contracts';
import { byteLength, type Charge, chargeFor, holdAmountsFor, holdOf, outputWithin } from '@muster/metering';
import type { Message } from '../messages.ts';
import type { Model, ModelReply, ModelRequest } from '../ports.ts';
import { estimateInputTokens, sum } from './tokens.ts';

const TOKENS_PER_MESSAGE = 4;
// What a provider adds to a request that has tools.
const PREAMBLE_TOKENS = 500;
/** The prompt and the tools are plain English and JSON. */
const BYTES_PER_OWN_TOKEN = 3;
/** Only the size of an image is known. Pages and seconds are guessed, and providers count them very differently. */
const WORST_OF_OTHER_MEDIA = 10;

const toolBytes = weakMemoize(
  (tool: ToolSpec) => tool.name.length + tool.description.length + JSON.stringify(parametersOf(tool)).length,
);

const ownBytes = ({ system, tools }: ModelRequest): number => system.length + sum(tools.map(toolBytes));

/** No tokenizer makes more tokens than a text has bytes. */
const worstTokensOf = weakMemoize((message: Message) => {
  const media = (message.role === 'user' && message.shown) || [];
  return (
    TOKENS_PER_MESSAGE +
    byteLength(message.text + (message.role === 'assistant' ? JSON.stringify(message.toolCalls) : '')) +
    sum(media.map(({ kind, tokens }) => tokens * (kind === 'image' ? 1 : WORST_OF_OTHER_MEDIA)))
  );
});

/** What this model has counted before is taken at its word, and only the rest at its worst. */
function worstInputTokens(request: ModelRequest, { name, contextWindow }: Model): number {
  const { history } = request;
  const at = history.findLastIndex(
    (message) => message.role === 'assistant' && message.model === name && message.tokens,
  );
  const last = history[at];
  const counted = last?.role === 'assistant' ? (last.tokens ?? 0) : 0;
  const own = Math.ceil(ownBytes(request) / BYTES_PER_OWN_TOKEN) + PREAMBLE_TOKENS;
  return Math.min(
    counted + own + sum(history.slice(at + 1).map(worstTokensOf)),
    contextWindow ?? Number.POSITIVE_INFINITY,
  );
}

export interface Funded extends Pick<DraftOf<'model.started'>, 'holdUsd' | 'capped'> {
  held: Held;
  /** Under a budget, the answer must be no longer than what is held for it. */
  outputCap: number | undefined;
}

function worstCaseOf(model: Model, request: ModelRequest): Held {
  const input = worstInputTokens(request, model);
  const { answerRoom = Number.POSITIVE_INFINITY, outputCap = Number.POSITIVE_INFINITY } = request;
  return { input, output: Math.min(model.fullAnswerTokens(input), answerRoom, outputCap) };
}

function funding({ tariff, tuning }: Model, held: Held): Pick<Funded, 'held' | 'holdUsd'> {
  const fast = tuning.fast === 'on';
  return {
    held: {
      ...held,
      ...(tariff.cachesAnHour && { cachesAnHour: true }),
      ...(fast && { fast }),
      ...(tariff.factor !== '1' && { factor: tariff.factor }),
    },
    holdUsd: holdOf(tariff, held, fast),
  };
}

/** Holds a call's worst-case cost against its budgets, or as much of its answer as they leave room for. */
export async function fund(model: Model, request: ModelRequest, callId: string): Promise<Funded | TurnError> {
  const fast = model.tuning.fast === 'on';
  const full = worstCaseOf(model, request);
  const grant = await model.hold(callId, holdAmountsFor(model.tariff, full, fast));
  if (grant && 'code' in grant) return grant;
  const output = grant ? outputWithin(grant.usd, model.tariff, full, fast) : full.output;
  return {
    ...funding(model, { ...full, output }),
    outputCap: grant || request.outputCap ? output : undefined,
    ...(output < full.output && { capped: true }),
  };
}

/** The whole worst case, for the write of the call's start to hold. Without prices, only `fund` can say whether it may be sent. */
export function fundWithStart(model: Model, request: ModelRequest): Funded | undefined {
  const { held, holdUsd } = funding(model, worstCaseOf(model, request));
  return holdUsd === null ? undefined : { held, holdUsd, outputCap: request.outputCap && held.output };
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
