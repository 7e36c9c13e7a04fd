import type { DraftOf, Question, Target, ToolResult, Verdict } from '@muster/contracts';
import type { World } from './ports.ts';
import type { ActiveTurn, StepCall } from './state.ts';

type Decided = DraftOf<'approval.decided'>;

export const request = (
  world: World,
  turn: ActiveTurn,
  call: StepCall,
  what: { targets: Target[]; verdict: Verdict; question?: Question },
): DraftOf<'approval.requested'> => ({
  type: 'approval.requested',
  turnId: turn.id,
  approvalId: world.newId(),
  callId: call.id,
  name: call.name,
  arguments: call.arguments,
  ...what,
  expiresAt: new Date(world.clock.now().getTime() + world.settings.approvalSeconds * 1000).toISOString(),
});

/** Silence is not a no, and the model is told which it was. */
export function notAllowed({ decision, note }: Decided): ToolResult {
  if (decision !== 'deny')
    return { status: 'cancelled', text: 'Not run: there was no answer to the request for approval. Nobody denied it.' };
  return { status: 'denied', text: `Not run: the person denied it.${note ? ` They say: ${note}` : ''}` };
}

export function answerOf({ decision, note }: Decided): ToolResult {
  if (decision === 'allow') return { status: 'ok', text: note ?? 'Yes.', structuredContent: { answered: true } };
  if (decision === 'deny')
    return { status: 'denied', text: `The person chose not to answer.${note ? ` They say: ${note}` : ''}` };
  return { status: 'cancelled', text: 'There was no answer in time. Go on as best you can, and say what you assumed.' };
}
