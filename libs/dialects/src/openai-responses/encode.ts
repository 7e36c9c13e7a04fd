import { cacheFields, sessionHeaders } from '../caching.ts';
import type { Dialect } from '../dialect.ts';
import { argumentsJson, type Fields } from '../json.ts';
import { effortWord, serviceTier } from '../openai-chat/encode.ts';
import type { Profile } from '../profile.ts';
import {
  dataUrl,
  oncePerMessage,
  oncePerToolList,
  type WireAnswer,
  type WireCall,
  type WireMessage,
  type WireTool,
} from '../prompt.ts';

const SMALLEST_OUTPUT_LIMIT = 16;

const isReasoning = ({ type }: Fields): boolean => type === 'reasoning';

const callItem = ({ id: call_id, name, arguments: args, custom }: WireCall): Fields =>
  custom
    ? { type: 'custom_tool_call', call_id, name, input: args.input }
    : { type: 'function_call', call_id, name, arguments: argumentsJson(args) };

/** Nothing is stored at the provider, so reasoning that is only an id cannot be found again. */
const hasSubstance = ({ encrypted_content, content }: Fields): boolean =>
  Boolean(encrypted_content) || (Array.isArray(content) && content.length > 0);

function answerItems({ text, calls, parts }: WireAnswer): Fields[] {
  if (!parts) return [...(text ? [{ role: 'assistant', content: text }] : []), ...calls.map(callItem)];
  const items = parts.map(({ call, fields }) => (call ? { ...fields, ...callItem(call) } : fields));
  // Reasoning is refused without the item that followed it.
  const followed = items.slice(0, items.findLastIndex((item) => !isReasoning(item)) + 1);
  if (followed.filter(isReasoning).every(hasSubstance)) return followed;
  // An item's id ties it to the reasoning before it.
  return followed.filter((item) => !isReasoning(item)).map(({ id: _, ...item }) => item);
}

const BLANK_REASONING: Fields = { type: 'reasoning', summary: [], content: [{ type: 'reasoning_text', text: ' ' }] };

/** DeepSeek refuses calls that come without reasoning, as another model's do. */
const withReasoning = (items: Fields[]): Fields[] => (items.some(isReasoning) ? items : [BLANK_REASONING, ...items]);

const itemsOfMessage = oncePerMessage((message, { echoReasoning, tuning }: Profile): Fields[] => {
  if (message.role === 'assistant') {
    const items = answerItems(message);
    return echoReasoning && tuning.effort !== 'none' && message.calls.length ? withReasoning(items) : items;
  }
  if (message.role === 'user') {
    const { text, media = [] } = message;
    const shown = media.map((one) =>
      one.kind === 'pdf'
        ? { type: 'input_file', filename: one.name, file_data: dataUrl(one) }
        : { type: 'input_image', image_url: dataUrl(one), detail: 'auto' },
    );
    return [{ role: 'user', content: shown.length ? [{ type: 'input_text', text }, ...shown] : text }];
  }
  const type = message.call.custom ? 'custom_tool_call_output' : 'function_call_output';
  return [{ type, call_id: message.call.id, output: message.text }];
});

export const itemsOf = (messages: readonly WireMessage[], profile: Profile): Fields[] =>
  messages.flatMap((message) => itemsOfMessage(message, profile));

// Strict, which is the default here, would make every optional argument a required one.
const toolOf = ({ name, description, parameters, custom }: WireTool): Fields =>
  custom
    ? { type: 'custom', name, description, format: { type: 'text' } }
    : { type: 'function', name, description, parameters, strict: false };

const toolsOf = oncePerToolList(toolOf);

function reasoningOf(profile: Profile): Fields | undefined {
  const effort = effortWord(profile);
  if (profile.tuning.effort === 'none') return { effort };
  return effort || profile.reasons
    ? { effort, summary: profile.quirks.noReasoningSummary ? undefined : 'auto' }
    : undefined;
}

export const encode: Dialect['encode'] = (target, { system, messages, tools, toolChoice }) => {
  const { profile } = target;
  return {
    headers: sessionHeaders(target),
    body: {
      model: profile.id,
      stream: true,
      store: false,
      include: profile.reasons === false ? undefined : ['reasoning.encrypted_content'],
      max_output_tokens: profile.outputLimit && Math.max(profile.outputLimit, SMALLEST_OUTPUT_LIMIT),
      reasoning: reasoningOf(profile),
      temperature: profile.tuning.temperature,
      top_p: profile.tuning.topP,
      service_tier: serviceTier(profile),
      ...cacheFields(target),
      tools: toolsOf(tools),
      instructions: system,
      input: itemsOf(messages, profile),
      tool_choice: typeof toolChoice === 'object' ? { type: 'function', ...toolChoice } : toolChoice,
    },
  };
};
