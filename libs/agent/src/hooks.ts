import type { DraftOf, ToolCall } from '@muster/contracts';
import type { ActiveTurn } from './state.ts';

interface Subjects {
  before_model: undefined;
  after_model: DraftOf<'model.finished'>;
  before_tool: ToolCall;
  after_tool: DraftOf<'tool.finished'>;
  turn_end: undefined;
}

export interface HookEffect {
  /** Text for the model's next request. At `turn_end` it makes the turn go on. */
  context?: string;
  /** At `before_tool`: the reason not to run the call. A hook can never allow what the gate does not. */
  deny?: string;
}

/** A hook acts only through what it returns, which is logged. After a conflict or a crash it may be asked again. */
export type Hook = {
  [Point in keyof Subjects]?: (turn: ActiveTurn, subject: Subjects[Point]) => Promise<HookEffect | undefined>;
};

export async function runHooks<Point extends keyof Subjects>(
  hooks: readonly Hook[],
  source: Point,
  turn: ActiveTurn,
  subject: Subjects[Point],
): Promise<{ events: DraftOf<'context.added'>[]; deny: string | undefined }> {
  const events: DraftOf<'context.added'>[] = [];
  let deny: string | undefined;
  for (const hook of hooks) {
    const effect = await hook[source]?.(turn, subject);
    if (effect?.context) events.push({ type: 'context.added', turnId: turn.id, source, text: effect.context });
    deny ??= effect?.deny;
  }
  return { events, deny };
}
