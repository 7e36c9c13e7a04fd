import type { EventDraft } from '@muster/contracts';
import type { Feature, Message, TurnContext, TurnState } from '@muster/core';
import { changeTurn, isAnswered, maintenanceOf, systemPrompt, toolsOfTurn, turnFailed, turnSlice } from '@muster/core';
import type { Hook } from './run-hooks.ts';
import { runHooks } from './run-hooks.ts';

const progress = turnSlice('hooks', {
  /** Hooks have seen the request of the step under way. */
  hasSeenRequest: false,
  /** They have seen the turn's last answer, and let it end. */
  hasSeenEnd: false,
});

function reduceTurn(state: TurnState, event: EventDraft, before: TurnState): TurnState {
  if (event.type === 'hooks.ran' && event.point === 'before_model' && !event.failures)
    return progress.set(changeTurn(state, { rewrite: event.rewrite ?? state.turn.rewrite }), { hasSeenRequest: true });
  const { hasSeenRequest, hasSeenEnd } = progress.of(state.turn);
  if (hasSeenRequest && (event.type === 'turn.steered' || (event.type === 'model.finished' && isAnswered(event))))
    return progress.set(state, { hasSeenRequest: false });
  if (hasSeenEnd && event.type === 'model.started') return progress.set(state, { hasSeenEnd: false });
  // Only a later hook at the turn's end has calls made after an answer.
  return before.turn.phase.kind === 'answered' && 'calls' in event ? progress.set(state, { hasSeenEnd: true }) : state;
}

function partsIn(message: Message): (string | undefined)[] {
  if (message.role === 'user') return message.attachments?.map(({ text }) => text) ?? [];
  // Calls that were made elsewhere hold what the provider has not seen.
  const isBrought = message.role === 'assistant' && !message.model;
  return isBrought ? message.toolCalls.map((call) => JSON.stringify(call.arguments)) : [];
}

const wholeText = (message: Message): string => [message.text, ...partsIn(message)].filter(Boolean).join('\n');

/** Once a step, however often its request is sent. What a failed hook would have hidden is not known, so nothing is sent. */
async function beforeModel(context: TurnContext, hooks: readonly Hook[]): Promise<EventDraft[]> {
  const { world, source, state, turn } = context;
  const maintenance = maintenanceOf(context);
  const fromPerson = (text: string | undefined) => (text ? [{ role: 'user', text } as const] : []);
  const tools = source.isAutonomous ? [] : toolsOfTurn(context).map(({ name }) => name);
  const said = await runHooks(hooks, 'before_model', turn, {
    system: systemPrompt(tools.length > 0, world.settings.discipline, turn.terms),
    tools,
    messages: [
      ...fromPerson(turn.terms.system),
      ...[...state.history, ...turn.inputs].map((message) => ({ role: message.role, text: wholeText(message) })),
      ...fromPerson(maintenance?.text),
    ],
  });
  const { failures, rewrite } = said;
  const ran = { type: 'hooks.ran', turnId: turn.id, point: 'before_model' } as const;
  if (failures.length) {
    const detail = `Nothing was sent to the model. Send the message again once the hook works. ${failures.join(' ')}`;
    return [{ ...ran, failures }, turnFailed(turn.id, { code: 'hook_failed', detail })];
  }
  return [
    ...(maintenance ? [] : said.context),
    { ...ran, ...(JSON.stringify(rewrite) !== JSON.stringify(turn.rewrite) && { rewrite }) },
  ];
}

/** Puts plugins' hooks at the loop's hook points. The reducer stays without them, since a log may have their events. */
export function pluginHooksFeature(hooks: readonly Hook[]): Feature {
  const has = (point: keyof Hook): boolean => hooks.some((hook) => hook[point]);
  const feature: Feature = { reduceTurn };
  if (has('before_model'))
    feature.beforeModel = async (context) =>
      progress.of(context.turn).hasSeenRequest
        ? undefined
        : { instead: true, events: await beforeModel(context, hooks) };
  if (has('after_model'))
    feature.afterModel = async ({ turn }, finished) => (await runHooks(hooks, 'after_model', turn, finished)).events;
  if (has('before_tool')) feature.beforeTool = ({ turn }, call) => runHooks(hooks, 'before_tool', turn, call);
  if (has('after_tool'))
    feature.afterTool = async ({ turn }, finished) => (await runHooks(hooks, 'after_tool', turn, finished)).events;
  if (has('turn_end'))
    feature.turnEnd = async ({ state, turn }) => {
      if (!turn.steps || turn.stopReason || progress.of(turn).hasSeenEnd) return undefined;
      const text = state.history.findLast(({ role }) => role === 'assistant')?.text ?? '';
      const { context, events } = await runHooks(hooks, 'turn_end', turn, { text });
      return { events, instead: context.length > 0 };
    };
  return feature;
}
