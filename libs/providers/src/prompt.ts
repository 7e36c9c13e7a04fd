import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Connection, parametersOf, type ToolCall, type ToolSpec, weakMemoize } from '@muster/contracts';
import type { Message, ModelRequest, UserMessage } from '@muster/core';
import {
  Base64,
  DIALECTS,
  type Prompt,
  type WireAnswer,
  type WireCall,
  type WireMessage,
  type WireTool,
} from '@muster/dialects';
import type { Endpoint } from './access.ts';
import { portableSchema, reduceSchema } from './schemas.ts';

const hostOf = weakMemoize(({ baseUrl }: Connection) => new URL(baseUrl).hostname);

/** Another host could not read what this one encrypted. */
export const madeBy = ({ connection, providerId, profile }: Endpoint): string =>
  `${connection.dialect} ${hostOf(connection)} ${providerId}/${profile.id}`;

/** Nine letters and digits: the one form of id that every vendor takes, since Mistral takes no other. */
const wireId = (id: string): string => hash('sha256', id, 'base64').replace(/\W/g, '').slice(0, 9);

const wireIdOf = weakMemoize(({ id }: ToolCall) => wireId(id));

/** A name that providers would refuse gets one that is stable and stays distinct. */
export const wireName = (name: string): string =>
  /^[A-Za-z_][\w-]{0,63}$/.test(name)
    ? name
    : `${name.replace(/[^\w-]|^(?=[\d-])/g, '_').slice(0, 54)}_${wireId(name)}`;

function userMessage({ role, text, media }: UserMessage): WireMessage {
  return { role, text, media: media?.map(({ bytes, ...file }) => ({ ...file, base64: new Base64(bytes) })) };
}

class Conversion {
  private readonly usedIds = new Set<string>();
  private readonly calls = new Map<string, WireCall>();
  private readonly madeBy: string;
  private history: readonly Message[] = [];
  private readonly converted: WireMessage[] = [];

  constructor(
    private readonly endpoint: Endpoint,
    private readonly tools: readonly WireTool[],
  ) {
    this.madeBy = madeBy(endpoint);
  }

  canContinue(endpoint: Endpoint, tools: readonly WireTool[], history: readonly Message[]): boolean {
    const isSameModel = madeBy(endpoint) === this.madeBy && isDeepStrictEqual(endpoint.profile, this.endpoint.profile);
    return isSameModel && tools === this.tools && this.history.every((message, at) => message === history[at]);
  }

  of(history: readonly Message[]): WireMessage[] {
    for (const message of history.slice(this.history.length)) this.converted.push(...this.convert(message));
    this.history = history;
    return [...this.converted];
  }

  private convert(message: Message): WireMessage[] {
    if (message.role === 'user') return [userMessage(message)];
    if (message.role === 'assistant') return [this.answer(message)];
    const call = this.calls.get(message.callId);
    return call ? [{ role: 'tool', call, text: message.text, failed: message.status !== 'ok' }] : [];
  }

  private answer(message: Extract<Message, { role: 'assistant' }>): WireAnswer {
    const { providerId, profile, connection } = this.endpoint;
    const own = message.native?.madeBy === this.madeBy ? message.native : undefined;
    const native = message.isUnsigned ? undefined : own;
    const isOwn =
      own !== undefined || message.model.replace(/-fast$/, '') === `${providerId}/${profile.id}`.replace(/-fast$/, '');
    const echo = own?.parts.find(({ fields }) => fields.echo)?.fields.echo;
    let idsKept = true;
    const calls = message.toolCalls.map((made, index) => {
      const { id, name, arguments: args } = made;
      const part = native?.parts.find(({ call }) => call === index);
      // Signatures may refer to the provider's own id, so it stays, unless the provider has used it before.
      const ownId = part?.callId && !this.usedIds.has(part.callId) ? part.callId : undefined;
      idsKept &&= ownId !== undefined;
      const offeredAsText =
        this.tools.some((tool) => tool.custom && tool.name === wireName(name)) && typeof args.input === 'string';
      const custom = part ? (DIALECTS[connection.dialect].isCustomCall?.(part.fields) ?? false) : offeredAsText;
      const call = { id: ownId ?? wireIdOf(made), name: wireName(name), arguments: args, custom };
      this.usedIds.add(call.id);
      this.calls.set(id, call);
      return call;
    });
    return {
      role: 'assistant',
      text: message.text,
      reasoning: isOwn ? message.reasoning : '',
      reasoningField: echo === true ? 'reasoning_content' : typeof echo === 'string' ? echo : undefined,
      calls,
      parts: native?.parts.map(({ call, fields }) => ({ call: call === undefined ? undefined : calls[call], fields })),
      responseId: idsKept ? native?.id : undefined,
    };
  }
}

const toolsIn = weakMemoize((_: readonly ToolSpec[]) => new Map<string, WireTool[]>());

/** All sessions get the same objects, so what a dialect makes of them is made once. */
function wireTools({ profile, connection }: Endpoint, specs: readonly ToolSpec[]): WireTool[] {
  const hasCustomTools = profile.customTools && DIALECTS[connection.dialect].isCustomCall !== undefined;
  const { reducedSchemas } = profile.quirks;
  const form = `${hasCustomTools} ${reducedSchemas}`;
  const tools =
    toolsIn(specs).get(form) ??
    specs.map((tool) => ({
      name: wireName(tool.name),
      description: tool.description,
      parameters: (reducedSchemas ? reduceSchema : portableSchema)(parametersOf(tool)),
      custom: tool.takesText === true && hasCustomTools,
    }));
  toolsIn(specs).set(form, tools);
  return tools;
}

/**
 * Converts one session's neutral history. The same history always gives the same prompt, which keeps providers' caches
 * warm. A request begins with the one before it, so only the rest is converted.
 */
export class PromptBuilder {
  private conversion: Conversion | undefined;

  build(endpoint: Endpoint, request: ModelRequest): Prompt {
    const { profile } = endpoint;
    const tools = wireTools(endpoint, request.tools);
    if (!this.conversion?.canContinue(endpoint, tools, request.history))
      this.conversion = new Conversion(endpoint, tools);
    const messages = this.conversion.of(request.history);
    const forced = request.forcedTool && tools.length ? request.forcedTool : undefined;
    if (forced && !profile.mayForceTool)
      messages.push({ role: 'user', text: `Answer by calling the tool ${wireName(forced)}.` });
    const toolChoice = forced && profile.mayForceTool ? { name: wireName(forced) } : undefined;
    return {
      system: request.system,
      messages,
      tools,
      toolChoice: request.answerOnly && tools.length ? 'none' : toolChoice,
    };
  }
}
