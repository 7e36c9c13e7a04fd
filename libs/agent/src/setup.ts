import { type DraftOf, SET_UP, type ToolResult } from '@muster/contracts';
import { policyOf } from './call-terms.ts';
import type { World } from './ports.ts';
import type { ActiveTurn } from './state.ts';

const SHOWN_CHARS = 2000;

/** A turn that cannot run a command has no use for it. */
export async function setupDue(
  world: World,
  turn: ActiveTurn,
  cancel: AbortSignal,
): Promise<DraftOf<'setup.started'> | undefined> {
  const script = world.settings.setup;
  if (!script || turn.steps > 0 || turn.isSetUp || turn.prompt || turn.wanted || turn.tools?.length === 0)
    return undefined;
  if (!(await world.mayAct(turn)) || (await policyOf(world, turn, {})).mode === 'read_only') return undefined;
  const way = await world.runners.setupDue(cancel);
  return (
    way && {
      type: 'setup.started',
      turnId: turn.id,
      calls: [{ id: world.newId(), name: SET_UP, arguments: { way, script } }],
    }
  );
}

export const setupNews = ({ status, text }: ToolResult): string[] =>
  status === 'ok'
    ? []
    : [
        `[Muster] The workspace's setup script did not succeed, so dependencies may be missing. Its end:\n${text.slice(-SHOWN_CHARS).toWellFormed()}`,
      ];
