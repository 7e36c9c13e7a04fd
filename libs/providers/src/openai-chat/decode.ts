import { describeIssues, type Finish } from '@muster/contracts';
import { z } from 'zod';
import { BadAnswer, streamFault } from '../failures.ts';
import type { PartialCall, ReplyBuilder } from '../reply-builder.ts';
import { parseEvent, sseReader } from '../sse.ts';
import { readUsage } from './usage.ts';

const Text = z.string().nullish();
const Anything = z.unknown().optional();

const Part = z.object({ text: Text, thinking: z.union([z.string(), z.array(z.object({ text: Text }))]).nullish() });

const CallDelta = z.object({
  index: z.number().nullish(),
  id: Text,
  function: z.object({ name: Text, arguments: Anything }).nullish(),
});
type CallDelta = z.infer<typeof CallDelta>;

const Delta = z.object({
  content: z.union([z.string(), z.array(Part)]).nullish(),
  refusal: Text,
  reasoning_content: Text,
  reasoning: Text,
  tool_calls: z.array(CallDelta).nullish(),
});

const Chunk = z.object({
  choices: z
    .array(z.object({ delta: Delta.nullish(), finish_reason: Text, usage: Anything, error: Anything }))
    .nullish(),
  usage: Anything,
  x_groq: z.object({ usage: Anything }).nullish(),
  error: Anything,
});

const FINISHES = new Map<string, Finish>([
  ['stop', 'stop'],
  ['tool_calls', 'tool_calls'],
  ['function_call', 'tool_calls'],
  ['length', 'length'],
  ['model_length', 'length'],
  ['content_filter', 'content_filter'],
]);

class ChatDecoder {
  private readonly calls: { index: CallDelta['index']; id: CallDelta['id']; call: PartialCall }[] = [];
  private refused = false;

  constructor(private readonly reply: ReplyBuilder) {}

  read(data: string): void {
    const { reply } = this;
    if (reply.ended) return;
    if (data.trim() === '[DONE]') {
      reply.ended = true;
      return;
    }
    const parsed = Chunk.safeParse(parseEvent(data));
    if (!parsed.success) throw new BadAnswer(describeIssues(parsed.error));
    const chunk = parsed.data;
    const choice = chunk.choices?.[0];

    if (choice?.delta) this.readDelta(choice.delta);
    if (choice?.finish_reason) reply.finish = FINISHES.get(choice.finish_reason) ?? 'other';
    // OpenAI ends a refusal with an ordinary "stop".
    if (this.refused && reply.finish === 'stop') reply.finish = 'content_filter';
    // Counts may repeat, each time as a total so far.
    const usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage;
    if (usage) reply.usage = readUsage(usage) ?? reply.usage;

    const error = chunk.error ?? choice?.error ?? (choice?.finish_reason === 'error' && 'it stopped with an error');
    if (error) reply.fault ??= streamFault(JSON.stringify({ error }));
  }

  private readDelta(delta: z.infer<typeof Delta>): void {
    const { reply } = this;
    reply.addReasoning(delta.reasoning_content || delta.reasoning || '');
    if (typeof delta.content === 'string') reply.addText(delta.content);
    else {
      for (const { text, thinking } of delta.content ?? []) {
        reply.addReasoning(
          Array.isArray(thinking) ? thinking.map((part) => part.text ?? '').join('') : (thinking ?? ''),
        );
        reply.addText(text ?? '');
      }
    }
    if (delta.refusal) this.refused = true;
    reply.addText(delta.refusal ?? '');

    for (const piece of delta.tool_calls ?? []) {
      const call = this.callOf(piece);
      const args = piece.function?.arguments ?? '';
      call.name ||= piece.function?.name ?? '';
      reply.addArguments(call, typeof args === 'string' ? args : JSON.stringify(args));
    }
  }

  /** Pieces belong together by index. Where servers give none, or 0 to every call, a new id with a name starts one. */
  private callOf({ index, id, function: named }: CallDelta): PartialCall {
    const peers = this.calls.filter((known) => (known.index ?? null) === (index ?? null));
    const last = peers.at(-1);
    const startsAnother =
      named?.name && last?.call.name && (id ? last.id && last.id !== id : typeof index !== 'number');
    const known = (id && peers.find((peer) => peer.id === id)) || (startsAnother ? undefined : last);
    if (known) return known.call;
    const call = this.reply.startCall();
    this.calls.push({ index, id, call });
    return call;
  }
}

export function decoder(reply: ReplyBuilder): (text: string) => void {
  const chat = new ChatDecoder(reply);
  return sseReader((data) => chat.read(data));
}
