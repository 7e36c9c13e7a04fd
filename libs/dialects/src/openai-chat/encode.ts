import { cacheControl, cacheFields, sessionHeaders } from '../caching.ts';
import type { Dialect } from '../dialect.ts';
import { argumentsJson, type Fields } from '../json.ts';
import type { Profile } from '../profile.ts';
import {
  dataUrl,
  oncePerMessage,
  oncePerToolList,
  type WireAnswer,
  type WireMedia,
  type WireMessage,
  type WireTool,
} from '../prompt.ts';
import { AUDIO_FORMATS } from './media.ts';

export const functionTool = ({ name, description, parameters }: WireTool): Fields => ({
  type: 'function',
  function: { name, description, parameters },
});

const functionTools = oncePerToolList(functionTool);

/** Without a tier, OpenAI uses the project's own, so "off" has to be said. */
export const serviceTier = ({ tuning }: Profile): string | undefined =>
  tuning.fast && (tuning.fast === 'on' ? 'priority' : 'default');

export const effortWord = ({ tuning, quirks }: Profile): string | undefined =>
  tuning.effort === 'none' ? (quirks.noneAs ?? 'none') : tuning.effort;

function reasoningBack({ reasoning, reasoningField }: WireAnswer, signed: Fields, profile: Profile): Fields {
  // OpenRouter's details hold the same text.
  const isUnwanted = reasoningField === 'reasoning' && (profile.quirks.noReasoningField || signed.reasoning_details);
  const field = (isUnwanted ? undefined : reasoningField) ?? (profile.echoReasoning && 'reasoning_content');
  return field ? { [field]: reasoning } : {};
}

function encodeAnswer(answer: WireAnswer, profile: Profile): Fields[] {
  const { text, calls, parts = [] } = answer;
  if (!text && !calls.length) return profile.quirks.alternates ? [{ role: 'assistant', content: 'Noted.' }] : [];
  const { echo: _, ...signed } = parts.find((part) => !part.call)?.fields ?? {};
  const tool_calls = calls.map((call) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: argumentsJson(call.arguments) },
    ...parts.find((part) => part.call === call)?.fields,
    ...(!parts.length && call === calls[0] && profile.quirks.foreignCallFields),
  }));
  return [
    {
      role: 'assistant',
      content: text || null,
      ...reasoningBack(answer, signed, profile),
      ...signed,
      ...(calls.length > 0 && { tool_calls }),
    },
  ];
}

function mediaPart(media: WireMedia, { quirks }: Profile): Fields {
  switch (media.kind === 'pdf' && quirks.pdfAsImage ? 'image' : media.kind) {
    case 'image':
      return { type: 'image_url', image_url: { url: dataUrl(media) } };
    case 'pdf':
      return { type: 'file', file: { filename: media.name, file_data: dataUrl(media) } };
    case 'audio':
      return { type: 'input_audio', input_audio: { data: media.base64, format: AUDIO_FORMATS.get(media.mediaType) } };
    case 'video':
      return { type: 'video_url', video_url: { url: dataUrl(media) } };
  }
}

function encodeMessage(message: WireMessage, before: WireMessage | undefined, profile: Profile): Fields[] {
  if (profile.quirks.alternates && message.role === 'user' && before && before.role !== 'assistant') {
    return [{ role: 'assistant', content: 'Noted.' }, ...encodeMessage(message, undefined, profile)];
  }
  if (message.role === 'assistant') return encodeAnswer(message, profile);
  if (message.role === 'user' && message.media?.length)
    return [
      {
        role: 'user',
        content: [{ type: 'text', text: message.text }, ...message.media.map((one) => mediaPart(one, profile))],
      },
    ];
  return [
    { role: message.role, ...(message.role === 'tool' && { tool_call_id: message.call.id }), content: message.text },
  ];
}

const encodeOnce = oncePerMessage(encodeMessage);

function thinkingFields(profile: Profile): Fields {
  const { effort } = profile.tuning;
  if (!effort) return {};
  const isOff = effort === 'none';
  const level = profile.thinking === 'switch' && !isOff ? undefined : effortWord(profile);
  if (!profile.quirks.thinkingField) return { reasoning_effort: level };
  return { thinking: { type: isOff ? 'disabled' : 'enabled' }, reasoning_effort: isOff ? undefined : level };
}

/** Marks the end of a message's last block. */
function withCacheMark(message: Fields, cache_control: Fields): Fields {
  const blocks = Array.isArray(message.content) ? message.content : [{ type: 'text', text: message.content }];
  return message.content ? { ...message, content: blocks.with(-1, { ...blocks.at(-1), cache_control }) } : message;
}

export const encode: Dialect['encode'] = (target, { system, messages, tools, toolChoice }) => {
  const { profile, connection } = target;
  const { cacheMarks } = profile.quirks;
  const cache_control = cacheControl(connection);
  const all: Fields[] = [{ role: 'system', content: system }];
  for (const [at, message] of messages.entries()) all.push(...encodeOnce(message, messages[at - 1], profile));
  // Qwen's cache has only one length of life.
  const marked = (message: Fields, at: number): Fields =>
    at === 0 || at === all.length - 1 ? withCacheMark(message, { type: 'ephemeral' }) : message;
  return {
    headers: sessionHeaders(target),
    body: {
      model: profile.id,
      stream: true,
      stream_options: profile.quirks.noStreamOptions ? undefined : { include_usage: true },
      [profile.quirks.maxCompletionTokens ? 'max_completion_tokens' : 'max_tokens']: profile.outputLimit,
      ...thinkingFields(profile),
      temperature: profile.tuning.temperature,
      top_p: profile.tuning.topP,
      service_tier: serviceTier(profile),
      ...cacheFields(target),
      tools: functionTools(tools),
      messages: cacheMarks === 'blocks' && cache_control ? all.map(marked) : all,
      tool_choice: typeof toolChoice === 'object' ? { type: 'function', function: toolChoice } : toolChoice,
    },
  };
};
