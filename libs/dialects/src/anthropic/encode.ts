import type { Effort } from '@muster/contracts';
import { cacheControl } from '../caching.ts';
import type { Dialect } from '../dialect.ts';
import type { Fields } from '../json.ts';
import type { Profile } from '../profile.ts';
import {
  oncePerMessage,
  oncePerToolList,
  type WireAnswer,
  type WireCall,
  type WireMessage,
  type WireTool,
} from '../prompt.ts';

const FAST_BETA = 'fast-mode-2026-02-01';
const BINDING_BETA = 'thinking-binding-controls-2026-08-01';
/** Blank text is refused, and so is thinking whose place among the blocks has changed. */
const SEPARATOR: Fields = { type: 'text', text: '...' };
const UNKNOWN_OUTPUT_TOKENS = 8192;
const USUAL_OUTPUT_TOKENS = 64_000;
const SMALLEST_BUDGET = 1024;
const BUDGETS: Record<Exclude<Effort, 'none'>, number> = {
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 32_000,
};

interface Turn {
  role: 'user' | 'assistant';
  content: Fields[];
}

const isThinking = ({ type }: Fields): boolean => type === 'thinking' || type === 'redacted_thinking';
const isBlank = ({ type, text }: Fields): boolean => type === 'text' && !String(text).trim();
const toolUse = ({ id, name, arguments: input }: WireCall): Fields => ({ type: 'tool_use', id, name, input });

function answerBlocks({ text, calls, parts }: WireAnswer): Fields[] {
  const all = parts?.map(({ call, fields }) => (call ? toolUse(call) : fields)) ?? [
    { type: 'text', text },
    ...calls.map(toolUse),
  ];
  if (all.every((block) => isThinking(block) || isBlank(block))) return [];
  const signed = all.slice(0, all.findLastIndex(isThinking) + 1).map((block) => (isBlank(block) ? SEPARATOR : block));
  const rest = all.slice(signed.length).filter((block) => !isBlank(block));
  // Text after a call is refused, although models write it.
  const firstCall = rest.findIndex(({ type }) => type === 'tool_use');
  const later = firstCall < 0 ? [] : rest.splice(firstCall);
  const isText = ({ type }: Fields): boolean => type === 'text';
  return [...signed, ...rest, ...later.filter(isText), ...later.filter((block) => !isText(block))];
}

function turnOf(message: WireMessage): Turn {
  switch (message.role) {
    case 'user': {
      const media = (message.media ?? []).map(({ kind, mediaType: media_type, base64: data }) => ({
        type: kind === 'pdf' ? 'document' : 'image',
        source: { type: 'base64', media_type, data },
      }));
      return { role: 'user', content: [{ type: 'text', text: message.text }, ...media] };
    }
    case 'assistant':
      return { role: 'assistant', content: answerBlocks(message) };
    case 'tool': {
      const result = { type: 'tool_result', tool_use_id: message.call.id, content: message.text || '(no output)' };
      return { role: 'user', content: [{ ...result, ...(message.failed && { is_error: true }) }] };
    }
  }
}

const turnOnce = oncePerMessage(turnOf);

const toolOf = ({ name, description, parameters }: WireTool): Fields => ({
  name,
  description,
  input_schema: parameters,
});
const plainTools = oncePerToolList(toolOf);
const eagerTools = oncePerToolList((tool) => ({ ...toolOf(tool), eager_input_streaming: true }));

/** Roles must alternate, and all the results of a reply come in the one message after it. */
function turnsOf(messages: readonly WireMessage[]): Turn[] {
  const turns: Turn[] = [];
  for (const turn of messages.map((message) => turnOnce(message)).filter(({ content }) => content.length)) {
    const last = turns.at(-1);
    if (last?.role === turn.role) last.content.push(...turn.content);
    else turns.push({ role: turn.role, content: [...turn.content] });
  }
  // A paused reply is sent back for the model to go on with, and may not end in whitespace.
  const paused = turns.at(-1)?.role === 'assistant' ? turns.at(-1)?.content : undefined;
  const end = paused?.at(-1);
  if (typeof end?.text === 'string') paused?.splice(-1, 1, { ...end, text: end.text.trimEnd() });
  return turns;
}

/** Marks this request's end, and the last one's too: a breakpoint looks back only about 20 blocks. */
function markBreakpoints(turns: readonly Turn[], cache_control: Fields): void {
  for (const { content } of turns.filter(({ role }) => role === 'user').slice(-2)) {
    content.splice(-1, 1, { ...content.at(-1), cache_control });
  }
}

const thinksAdaptively = ({ tuning: { effort }, thinking, quirks }: Profile): boolean =>
  thinking === 'effort' && (effort ? effort !== 'none' : quirks.alwaysThinks === true);

const dropsStaleThinking = (profile: Profile): boolean =>
  profile.quirks.dropsStaleThinking === true && thinksAdaptively(profile);

function thinkingFields(profile: Profile, maxTokens: number, turns: readonly Turn[]): Fields {
  const { effort } = profile.tuning;
  if (thinksAdaptively(profile)) {
    const block_binding = dropsStaleThinking(profile) ? { prefix_mismatch_behavior: 'drop_block' } : undefined;
    return {
      thinking: { type: 'adaptive', display: 'summarized', block_binding },
      output_config: effort && { effort: effort === 'minimal' ? 'low' : effort },
    };
  }
  if (!effort) return {};
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  // With a budget, a tool loop must have begun with this model's thinking, which after a change of model it has not.
  const loop = turns.slice(
    turns.findLastIndex(({ role, content }) => role === 'user' && content[0]?.type === 'text') + 1,
  );
  const budget_tokens = Math.max(Math.min(BUDGETS[effort], Math.floor(maxTokens / 2)), SMALLEST_BUDGET);
  const possible = budget_tokens < maxTokens && (loop[0]?.content.some(isThinking) ?? true);
  return possible ? { thinking: { type: 'enabled', budget_tokens } } : {};
}

export const encode: Dialect['encode'] = ({ profile, connection }, { system, messages, tools, toolChoice }) => {
  const { fast, temperature, topP } = profile.tuning;
  const max_tokens =
    profile.outputLimit ?? Math.min(profile.maxOutputTokens ?? UNKNOWN_OUTPUT_TOKENS, USUAL_OUTPUT_TOKENS);
  const turns = turnsOf(messages);
  const cache_control = cacheControl(connection);
  if (cache_control) markBreakpoints(turns, cache_control);
  const betas = [fast === 'on' && FAST_BETA, dropsStaleThinking(profile) && BINDING_BETA].filter(Boolean).join();
  return {
    headers: betas ? { 'anthropic-beta': betas } : undefined,
    body: {
      model: profile.id,
      stream: true,
      max_tokens,
      ...thinkingFields(profile, max_tokens, turns),
      speed: fast && (fast === 'on' ? 'fast' : 'standard'),
      // Its temperature ends at 1, and it takes only one of the two.
      ...(temperature === undefined ? { top_p: topP } : { temperature: Math.min(temperature, 1) }),
      tools: (profile.quirks.eagerToolInput ? eagerTools : plainTools)(tools),
      system: [{ type: 'text', text: system, cache_control }],
      messages: turns,
      tool_choice: toolChoice && (toolChoice === 'none' ? { type: 'none' } : { type: 'tool', ...toolChoice }),
    },
  };
};
