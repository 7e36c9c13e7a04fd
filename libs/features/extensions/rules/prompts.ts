import type { McpPrompt } from '@muster/contracts';
import { commandKey, wordsIn } from '@muster/prompts';

/** A prompt's name as it is typed. */
export const typedName = ({ name }: McpPrompt): string => name.replace(/[\s/]+/g, '-');

export const hintOf = (prompt: McpPrompt): string =>
  prompt.arguments.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' ');

/** `SERVER:PROMPT`, or `mcp__SERVER__PROMPT` as in Claude Code. Undefined if it is none of this server's. */
export function promptNameIn(command: string, server: string): string | undefined {
  const key = commandKey(command);
  const start = [`${server}:`, `mcp__${server}__`].map(commandKey).find((one) => key.startsWith(one));
  return start && key.slice(start.length);
}

/** One word for each argument, in order. The last takes all that is left. */
export function argumentsFor(prompt: McpPrompt, rest: string): { values: Record<string, string>; missing: string[] } {
  const words = wordsIn(rest);
  const missing = prompt.arguments.slice(words.length).flatMap(({ name, required }) => (required ? name : []));
  const last = prompt.arguments.length - 1;
  const given = prompt.arguments.flatMap(({ name }, at): [string, string][] => {
    const word = words[at];
    return word ? [[name, at === last && words.length > at + 1 ? rest.slice(word.at) : word.text]] : [];
  });
  return { values: Object.fromEntries(given), missing };
}
