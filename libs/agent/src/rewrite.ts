import type { EventDraft, RequestRewrite, ToolSpec } from '@muster/contracts';
import { runHooks } from './hooks.ts';
import type { ModelRequest, World } from './ports.ts';
import { toolsOf } from './programs/catalog.ts';
import { systemPrompt } from './prompts.ts';
import type { ActiveTurn, Message, SessionState } from './state.ts';

export const areHooksDue = ({ hooks }: World, turn: ActiveTurn): boolean =>
  !turn.isHooked && hooks.some((hook) => hook.before_model);

const withFiles = (message: Message): string =>
  [message.text, ...((message.role === 'user' && message.attachments) || []).map(({ text }) => text)]
    .filter(Boolean)
    .join('\n');

/** What a hook has kept from the provider stays so when it fails, beside what the others now keep from it. */
function afterFailure({ replaced }: SessionState, last: RequestRewrite, now: RequestRewrite): RequestRewrite {
  const replace = [...new Map([...replaced, ...(now.replace ?? [])])];
  return { ...now, ...last, ...(replace.length > 0 && { replace }) };
}

/** Once a step, however often its request is sent. */
export async function beforeModel(world: World, state: SessionState, turn: ActiveTurn): Promise<EventDraft[]> {
  const tools = toolsOf(world.tools, turn).map(({ name }) => name);
  const { context, failures, rewrite } = await runHooks(world.hooks, 'before_model', turn, {
    system: systemPrompt(tools.length > 0, world.settings.discipline, turn.role),
    tools,
    messages: [...state.history, ...turn.inputs].map((message) => ({ role: message.role, text: withFiles(message) })),
  });
  const now = failures.length ? afterFailure(state, turn.rewrite, rewrite) : rewrite;
  return [
    ...(turn.wanted?.cause === 'person' ? [] : context),
    {
      ...{ type: 'hooks.ran', turnId: turn.id, point: 'before_model' },
      ...(JSON.stringify(now) !== JSON.stringify(turn.rewrite) && { rewrite: now }),
      ...(failures.length > 0 && { failures }),
    },
  ];
}

export const toolsToOffer = ({ tools }: World, turn: ActiveTurn): readonly ToolSpec[] =>
  toolsOf(toolsOf(tools, turn), { tools: turn.rewrite.tools ?? null });

/** The model's own messages may be signed, and stay as they are. */
export function withReplacements(request: ModelRequest, { rewrite: { replace } }: ActiveTurn): ModelRequest {
  if (!replace?.length) return request;
  const replaced = (whole: string): string =>
    replace.reduce((text, [old, fresh]) => text.split(old).join(fresh), whole);
  return {
    ...request,
    history: request.history.map((one) => (one.role === 'assistant' ? one : { ...one, text: replaced(one.text) })),
  };
}
