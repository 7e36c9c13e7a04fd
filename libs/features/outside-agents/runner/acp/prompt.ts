import { randomUUIDv7 } from 'node:crypto';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import type { ToolOutput, ToolResult } from '@muster/contracts';
import {
  type AgentCall,
  OUTSIDE_LIMITS,
  type PromptEnd,
  type Segment,
  type SegmentRequest,
} from '../../contract/values.ts';
import { type KnownCall, reportOf, updated } from './reports.ts';

/** `fields` are the tool's whole output, of which the log has only a part. */
export type Answer = ToolResult & { fields?: ToolOutput['structured_content'] };

const CANCELLED: Answer = { status: 'cancelled', text: 'The prompt is over.' };

/** What an agent does for one message, kept until a worker has it in the log. */
export class Prompt {
  readonly cancelling = new AbortController();
  /** Set if it is cancelled for passing a limit. */
  excess: string | undefined;
  isOver = false;
  /** Why the agent's latest request for permission was refused, if it was. */
  refusal: string | undefined;
  private open: Segment = { text: '', reasoning: '' };
  private readonly segments = new Map([[0, this.open]]);
  private readonly waiting = new Map<string, { resolve(answer: Answer): void; fields?: Answer['fields'] }>();
  private readonly reported = new Map<string, KnownCall | 'logged'>();
  private changed = Promise.withResolvers<void>();
  private counts = { calls: 0, chars: 0 };

  constructor(readonly id: string) {}

  hear(update: SessionUpdate): void {
    const kind = update.sessionUpdate;
    if (kind === 'tool_call' || kind === 'tool_call_update') return this.note(update);
    if ((kind !== 'agent_message_chunk' && kind !== 'agent_thought_chunk') || this.isOver || this.excess) return;
    const text = update.content.type === 'text' ? update.content.text : `[${update.content.type}]`;
    this.open[kind === 'agent_message_chunk' ? 'text' : 'reasoning'] += text;
    this.counts.chars += text.length;
    if (this.counts.chars > OUTSIDE_LIMITS.textChars) this.exceed(`${OUTSIDE_LIMITS.textChars} characters`);
    this.wake();
  }

  known(update: ToolCallUpdate): KnownCall {
    const earlier = this.reported.get(update.toolCallId);
    return updated(earlier === 'logged' ? undefined : earlier, update);
  }

  /** Puts a call to the worker, which passes it through the gate. */
  ask(name: string, args: AgentCall['arguments']): { id: string; answer: Promise<Answer> } {
    const id = randomUUIDv7();
    const { promise, resolve } = Promise.withResolvers<Answer>();
    if (this.isOver || this.cancelling.signal.aborted) return { id, answer: Promise.resolve(CANCELLED) };
    this.waiting.set(id, { resolve });
    this.closeWith({ id, name, arguments: args });
    return { id, answer: promise };
  }

  /** For the log alone. */
  report(call: AgentCall): void {
    if (!this.isOver) this.closeWith(call);
  }

  performed(callId: string, { structured_content }: ToolOutput): void {
    const call = this.waiting.get(callId);
    if (call) call.fields = structured_content;
  }

  get isWaiting(): boolean {
    return this.waiting.size > 0;
  }

  awaits(callId: string): boolean {
    return this.waiting.has(callId);
  }

  cancel(): void {
    this.cancelling.abort();
    for (const { resolve } of this.waiting.values()) resolve(CANCELLED);
    this.waiting.clear();
  }

  end(end: PromptEnd): void {
    for (const call of this.reported.values()) if (call !== 'logged') this.closeWith(reportOf(call));
    this.reported.clear();
    this.isOver = true;
    this.open.end = end;
    this.wake();
  }

  /** What is new in a segment, as soon as there is anything. To ask for one is to have stored those before it. */
  async read({ segment, seen, result, cancel }: SegmentRequest): Promise<Segment | undefined> {
    for (const earlier of this.segments.keys()) if (earlier < segment) this.segments.delete(earlier);
    if (cancel) this.cancel();
    const call = result && this.waiting.get(result.callId);
    if (call && this.waiting.delete(result.callId)) call.resolve({ ...result, fields: call.fields });
    const wanted = this.segments.get(segment);
    if (!wanted) return undefined;
    if (!wanted.call && !wanted.end && wanted.text.length + wanted.reasoning.length <= seen.text + seen.reasoning)
      await this.changed.promise;
    return { ...wanted, text: wanted.text.slice(seen.text), reasoning: wanted.reasoning.slice(seen.reasoning) };
  }

  private note(update: ToolCallUpdate): void {
    if (this.isOver || this.excess || this.reported.get(update.toolCallId) === 'logged') return;
    const call = this.known(update);
    const hasEnded = call.status === 'completed' || call.status === 'failed';
    this.reported.set(call.toolCallId, hasEnded ? 'logged' : call);
    if (hasEnded) this.closeWith(reportOf(call));
    if (this.reported.size > OUTSIDE_LIMITS.calls) this.exceed(`${OUTSIDE_LIMITS.calls} calls`);
  }

  private closeWith(call: AgentCall): void {
    this.open.call = call;
    this.open = { text: '', reasoning: '' };
    this.segments.set(++this.counts.calls, this.open);
    if (this.counts.calls > OUTSIDE_LIMITS.calls) this.exceed(`${OUTSIDE_LIMITS.calls} calls`);
    this.wake();
  }

  private exceed(limit: string): void {
    this.excess ??= `It was stopped after ${limit}, which is the limit for one message.`;
    this.cancel();
  }

  private wake(): void {
    this.changed.resolve();
    this.changed = Promise.withResolvers();
  }
}
