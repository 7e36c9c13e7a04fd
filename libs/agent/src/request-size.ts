import { estimateTokens } from '@muster/metering';
import type { ModelRequest } from './ports.ts';
import type { Message } from './state.ts';

const TOKENS_PER_MESSAGE = 4;
const TOKENS_PER_TOOL = 200;

// Messages never change, and a long turn would otherwise measure its whole history at every step.
const measured = new WeakMap<Message, number>();

function tokensIn(message: Message): number {
  let tokens = measured.get(message);
  if (tokens === undefined) {
    const calls = message.role === 'assistant' ? JSON.stringify(message.toolCalls) : '';
    tokens = TOKENS_PER_MESSAGE + estimateTokens(message.text + calls);
    measured.set(message, tokens);
  }
  return tokens;
}

export const estimateInputTokens = ({ system, tools, history }: ModelRequest): number =>
  history.reduce((sum, message) => sum + tokensIn(message), estimateTokens(system) + tools.length * TOKENS_PER_TOOL);
