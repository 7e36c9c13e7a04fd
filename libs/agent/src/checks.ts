import type { Check, DraftOf, ToolCall } from '@muster/contracts';
import type { World } from './ports.ts';
import type { ActiveTurn } from './state.ts';

const COMMAND_MS = 10 * 60_000;
export const CHECK_FILE = 'check_file';

const asCall = (check: Check): Omit<ToolCall, 'id'> =>
  check.kind === 'command'
    ? { name: 'bash', arguments: { command: check.command, timeout_ms: COMMAND_MS } }
    : { name: CHECK_FILE, arguments: check };

/** Checks are tool calls, so they pass the gate, run at most once and are audited like any other. */
export function checksDue(world: World, turn: ActiveTurn): DraftOf<'checks.started'> | undefined {
  if (turn.checked || !turn.run?.checks.length) return undefined;
  const calls = turn.run.checks.map((check) => ({ id: world.newId(), ...asCall(check) }));
  return { type: 'checks.started', turnId: turn.id, calls };
}
