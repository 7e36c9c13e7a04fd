import { LIMITS, MCP_LIMITS } from '@muster/contracts';
import { type Connection, textOfPrompt } from '@muster/mcp';
import { commandKey, withArguments } from '@muster/prompts';
import { argumentsFor, hintOf, typedName } from '../rules/prompts.ts';
import type { PromptAnswer, PromptWanted } from '../rules/runner-rpc.ts';

const NAMED_PROMPTS = 50;

export async function getPrompt(connection: Connection, { name, rest }: PromptWanted): Promise<PromptAnswer> {
  const { prompts = [] } = connection.listing;
  const prompt = prompts.find((one) => commandKey(typedName(one)) === name);
  if (!prompt) {
    const known = prompts.slice(0, NAMED_PROMPTS).map(typedName).join(', ');
    return { problem: `The server has no such prompt. It has: ${known || 'none'}.` };
  }
  const { values, missing } = argumentsFor(prompt, rest);
  if (missing.length) return { problem: `It needs ${missing.join(' and ')}. After its name, write: ${hintOf(prompt)}` };
  const timeoutSeconds = MCP_LIMITS.promptSeconds;
  const answer = await connection.call(
    { name: '', stands: 'get_prompt' },
    { name: prompt.name, arguments: values },
    { timeoutSeconds, signal: AbortSignal.timeout(2 * timeoutSeconds * 1000), onProgress() {} },
  );
  if ('kind' in answer) return { problem: answer.problem };
  const text = textOfPrompt(answer);
  if (!text.trim()) return { problem: 'The server gave no text.' };
  if (text.length > LIMITS.turnTextChars) return { problem: `It has over ${LIMITS.turnTextChars} characters.` };
  return { text: withArguments(text, prompt.arguments.length ? '' : rest) };
}
