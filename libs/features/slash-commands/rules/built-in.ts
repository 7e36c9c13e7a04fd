import type { SlashCommand } from '@muster/contracts';
import { commandKey } from '@muster/prompts';

const builtIn = (name: string, argumentHint: string, description: string): SlashCommand => ({
  name,
  description,
  argumentHint,
  source: 'built_in',
});

export const BUILT_IN_COMMANDS: readonly SlashCommand[] = [
  builtIn('compact', '[what the summary should dwell on]', 'Replace the conversation so far with a summary'),
  builtIn('plan', 'goal', 'Break a goal into steps with checks'),
  builtIn('pipeline', 'role,role goal', 'Pass a goal through roles, in order'),
];

/** The console answers `/fast` and `/btw` by itself. */
export const isReserved = (name: string): boolean =>
  ['fast', 'btw', ...BUILT_IN_COMMANDS.map((command) => command.name)].includes(commandKey(name));
