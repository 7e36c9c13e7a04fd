import type { Finish } from '@muster/contracts';
import type { Profile } from '@muster/models';
import { z } from 'zod';
import type { Dialect, Fields } from '../dialect.ts';
import { streamFault } from '../failures.ts';
import { Anything, Count, parseEvent, Text } from '../json.ts';
import { functionTool } from '../openai-chat/encode.ts';
import type { WireMessage } from '../prompt.ts';

function encodeMessage(message: WireMessage): Fields {
  const { role, text: content } = message;
  if (role === 'tool') return { role, content, tool_name: message.call.name };
  if (role === 'user') return { role, content, images: message.media?.map(({ base64 }) => base64) };
  const tool_calls = message.calls.map(({ name, arguments: args }) => ({ function: { name, arguments: args } }));
  return {
    role,
    content,
    thinking: message.reasoning || undefined,
    tool_calls: tool_calls.length ? tool_calls : undefined,
  };
}

function think({ tuning: { effort }, thinking }: Profile): boolean | string | undefined {
  if (!effort) return undefined;
  if (effort === 'none' || thinking !== 'effort') return effort !== 'none';
  return effort === 'medium' ? effort : effort === 'minimal' || effort === 'low' ? 'low' : 'high';
}

const encode: Dialect['encode'] = ({ profile }, { system, messages, tools, toolChoice }) => ({
  body: {
    model: profile.id,
    stream: true,
    think: think(profile),
    // Left to itself, Ollama cuts a conversation to a small window and does not say so.
    truncate: false,
    options: {
      num_ctx: profile.contextWindow,
      num_predict: profile.outputLimit,
      temperature: profile.tuning.temperature,
      top_p: profile.tuning.topP,
    },
    // It has no tool_choice.
    tools: tools.length && toolChoice !== 'none' ? tools.map(functionTool) : undefined,
    messages: [{ role: 'system', content: system }, ...messages.map(encodeMessage)],
  },
});

const Call = z.object({ function: z.object({ name: Text, arguments: Anything }).nullish() });

const Line = z.object({
  message: z.object({ content: Text, thinking: Text, tool_calls: z.array(Call).nullish() }).nullish(),
  done: z.boolean().nullish(),
  done_reason: Text,
  prompt_eval_count: Count,
  eval_count: Count,
  error: Anything,
});

const FINISHES = new Map<string, Finish>([
  ['stop', 'stop'],
  ['length', 'length'],
]);

const decoder: Dialect['decoder'] = (reply) => (event) => {
  if (reply.ended) return;
  const { message, done, done_reason, prompt_eval_count: prompt, eval_count: output, error } = parseEvent(Line, event);
  if (error) reply.fault ??= streamFault(event);
  reply.addReasoning(message?.thinking);
  reply.addText(message?.content);
  for (const { function: named } of message?.tool_calls ?? []) {
    const call = reply.startCall();
    call.name = named?.name ?? '';
    call.add(named?.arguments);
  }
  if (!done) return;
  reply.ended = true;
  reply.finish = FINISHES.get(done_reason || 'stop') ?? 'other';
  // It leaves out a count that is zero.
  if ((prompt ?? output) !== undefined)
    reply.usage = { input: prompt ?? 0, cacheRead: 0, cacheWrite: 0, output: output ?? 0, reasoning: 0 };
};

export const ollama: Dialect = { path: 'api/chat', framing: 'ndjson', encode, decoder };
