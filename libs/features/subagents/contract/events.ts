import type { EventOf } from '@muster/contracts';
import { CallId, ChildEnd, ChildTurn, Id, loggedEvent, Time, ToolCall } from '@muster/contracts';
import { z } from 'zod';

export const SUBAGENT_EVENTS = [
  loggedEvent('flow.started', {
    calls: z
      .array(ToolCall)
      .meta({ description: "One call, which works as a program does. Its result is the turn's answer." }),
  }),
  loggedEvent('child.started', { callId: CallId, ...ChildTurn.shape, role: z.string() }),
  loggedEvent('child.awaited', {
    callId: CallId,
    childTurnIds: z.array(Id),
    until: Time.optional(),
    ends: z.array(ChildEnd).optional().meta({ description: 'Of those that ended before the last compaction' }),
  }),
  loggedEvent('child.finished', ChildEnd.shape),
] as const;

declare module '@muster/contracts' {
  interface FeatureEvents {
    subagents: EventOf<typeof SUBAGENT_EVENTS>;
  }
}
