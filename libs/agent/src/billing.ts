import { type Charge, chargeFor, estimateTokens, holdOf } from '@muster/metering';
import type { Model, ModelReply, ModelRequest } from './ports.ts';
import type { Message } from './state.ts';

const TOKENS_PER_MESSAGE = 4;
const TOKENS_PER_TOOL = 150;
// Anthropic's rate. Most others count fewer.
const PIXELS_PER_TOKEN = 750;

// Messages never change, and a long turn would otherwise measure its whole history at every step.
const measured = new WeakMap<Message, number>();

function tokensIn(message: Message): number {
  let tokens = measured.get(message);
  if (tokens === undefined) {
    const calls = message.role === 'assistant' ? JSON.stringify(message.toolCalls) : '';
    const pixels =
      message.role === 'tool' ? (message.images ?? []).reduce((sum, image) => sum + image.width * image.height, 0) : 0;
    tokens = TOKENS_PER_MESSAGE + estimateTokens(message.text + calls) + Math.ceil(pixels / PIXELS_PER_TOKEN);
    measured.set(message, tokens);
  }
  return tokens;
}

export const estimateInputTokens = ({ system, tools, history }: ModelRequest): number =>
  history.reduce(
    (sum, message) => sum + tokensIn(message),
    estimateTokens(system) + tools.reduce((sum, tool) => sum + TOKENS_PER_TOOL + (tool.description.length >> 2), 0),
  );

export const holdFor = ({ tariff, maxOutputTokens, tuning }: Model, inputTokens: number): string | null =>
  holdOf(tariff, inputTokens, maxOutputTokens, tuning.fast === 'on');

export function chargeOf(model: Model, reply: ModelReply, inputTokens: number): Charge {
  const output = reply.text + reply.toolCalls.map((call) => call.name + JSON.stringify(call.arguments)).join('');
  return chargeFor({ ...reply, refused: reply.failure?.refused ?? false, inputTokens, output }, model.tariff);
}
