import { CHECK_FILE, type Check } from '@muster/contracts';

const COMMAND_MS = 10 * 60_000;

/** Checks are tool calls, so they pass the gate, run at most once and are audited like any other. A file must be the turn's own work, unless `anyAge`. */
export const checkCall = (
  check: Check,
  { anyAge = false } = {},
): { name: string; arguments: Record<string, unknown> } =>
  check.kind === 'command'
    ? { name: 'bash', arguments: { command: check.command, timeout_ms: COMMAND_MS } }
    : { name: CHECK_FILE, arguments: { ...check, ...(anyAge && { any_age: true }) } };
