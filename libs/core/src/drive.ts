import { planFinish, withTurnSummary } from './finish.ts';
import type { Move, Plan } from './move.ts';
import { next } from './next.ts';
import type { World } from './ports.ts';
import type { SessionLog } from './session-log.ts';
import { hasTurn } from './state.ts';
import { planStep, sourceOf } from './steps/plan-step.ts';
import { planToolCalls } from './tools/run-tools.ts';

/** Whether to hand the session on before its next effect. Once that `isPrepared`, its wait for a provider would be wasted. */
export type MustLeave = (isPrepared: boolean) => boolean;

/**
 * Runs a session until it has nothing to do now, and gives it up. Returns when it should next be woken.
 * Nothing is committed until just before an effect that must not be repeated, so a step that only reads costs one commit.
 */
export async function drive(log: SessionLog, world: World, mustLeave: MustLeave): Promise<string | null> {
  await log.load();
  for (;;) {
    log.takeInputs();
    const now = world.clock.now().toISOString();
    const move = next(log.state, now, log.features);

    if (move.kind === 'park' || (mustLeave(false) && (move.kind === 'call-model' || move.kind === 'run-tools'))) {
      const wakeAt = move.kind === 'park' ? move.until : now;
      if (await log.commit({ wakeAt })) return wakeAt;
      continue;
    }

    const plan = await log.committingIfSlow(planMove(move, log, world));
    // It may have waited long for a provider or a budget, and would begin what there is no time left to end.
    if (!plan || (plan.effect && mustLeave(true))) continue;
    if (plan.effect && plan.isRepeatable) await log.performUncommitted(plan.events, plan.effect);
    else {
      log.decide(plan.events);
      if (plan.effect && (await log.commit())) log.observe(await plan.effect());
    }
  }
}

/** Null if the turn was cancelled while the move waited for a provider or a runner. */
async function planMove(move: Exclude<Move, { kind: 'park' }>, log: SessionLog, world: World): Promise<Plan | null> {
  if (move.kind === 'append') return { events: move.events };
  const { state, features, budgets } = log;
  if (!hasTurn(state)) throw new Error(`The move ${move.kind} needs a turn.`);
  const { turn } = state;
  const cancel = log.cancelSignal(turn.id);
  const source = sourceOf(turn, features);
  const context = { world, features, source, state, turn, tools: world.tools, budgets, cancel, move };
  try {
    switch (move.kind) {
      case 'call-model':
        return await withTurnSummary(context, await planStep(context));
      case 'run-tools':
        return await planToolCalls(context, move.calls);
      case 'finish':
        return await withTurnSummary(context, await planFinish(context, move.event));
    }
  } catch (error) {
    if (cancel.aborted && !turn.cancelRequested) return null;
    throw error;
  }
}
