import type { DeltaKind, ModelReply } from '@muster/agent';
import { type Finish, messageOf, type ToolCall, type Usage } from '@muster/contracts';
import { BadAnswer, type Fault } from './failures.ts';

const MAX_ANSWER_CHARS = 16 * 1024 * 1024;
const MAX_CALLS = 256;
const MAX_NAME_CHARS = 200;
const MAX_NESTING = 64;

export interface PartialCall {
  name: string;
  json: string;
}

/** Collects one reply from what a dialect decodes, within limits. */
export class ReplyBuilder {
  usage: Usage | null = null;
  /** What the provider gave as its reason to stop. */
  finish: Finish | undefined;
  /** The protocol's own mark of the end has arrived. */
  ended = false;
  fault: Fault | undefined;
  private text = '';
  private reasoning = '';
  private readonly calls: PartialCall[] = [];
  private chars = 0;

  constructor(private readonly onDelta: (kind: DeltaKind, text: string) => void) {}

  addText(text: string): void {
    if (!text) return;
    this.text += this.counted(text);
    this.onDelta('text.delta', text);
  }

  addReasoning(text: string): void {
    if (!text) return;
    this.reasoning += this.counted(text);
    this.onDelta('reasoning.delta', text);
  }

  startCall(): PartialCall {
    if (this.calls.length === MAX_CALLS) throw new BadAnswer(`it holds more than ${MAX_CALLS} tool calls`);
    const call = { name: '', json: '' };
    this.calls.push(call);
    // Nothing to show, but it is the first token of a reply that only calls tools.
    this.onDelta('text.delta', '');
    return call;
  }

  addArguments(call: PartialCall, json: string): void {
    call.json += this.counted(json);
  }

  /** The reply of a stream that ran to its end. */
  whole(): ModelReply {
    const cutShort = this.finish === 'length';
    const toolCalls = this.calls
      .filter((call) => call.name && !(cutShort && !call.json.trim()))
      .map(parseCall)
      .filter((call) => !(cutShort && call.malformed));
    // Gemini and others say "stop" after calls, and some gateways say nothing.
    const ordinary = !this.finish || this.finish === 'stop' || this.finish === 'tool_calls';
    const finish = ordinary ? (toolCalls.length ? 'tool_calls' : 'stop') : (this.finish ?? 'other');
    return { ...this.partial(finish), toolCalls };
  }

  /** What had arrived of a stream that broke off. Its calls may be incomplete, so they are left out. */
  partial(finish: Finish): ModelReply {
    return { text: this.text, reasoning: this.reasoning, toolCalls: [], finish, usage: this.usage };
  }

  private counted(text: string): string {
    this.chars += text.length;
    if (this.chars > MAX_ANSWER_CHARS) throw new BadAnswer(`it is longer than ${MAX_ANSWER_CHARS} characters`);
    return text;
  }
}

const nestsWithin = (value: unknown, levels: number): boolean =>
  !(value instanceof Object) || (levels > 0 && Object.values(value).every((inner) => nestsWithin(inner, levels - 1)));

function parseCall(call: PartialCall): Omit<ToolCall, 'id'> {
  const name = call.name.slice(0, MAX_NAME_CHARS);
  const malformed = (why: string): Omit<ToolCall, 'id'> => ({ name, arguments: {}, malformed: why });
  try {
    const value = JSON.parse(call.json.trim() || '{}') ?? {};
    if (typeof value !== 'object' || Array.isArray(value)) return malformed('were not a JSON object');
    return nestsWithin(value, MAX_NESTING) ? { name, arguments: value } : malformed('were nested too deeply');
  } catch (error) {
    return malformed(`were not valid JSON (${messageOf(error)})`);
  }
}
