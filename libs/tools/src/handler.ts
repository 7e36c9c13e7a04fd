import type { Target, ToolResult, ToolSpec } from '@muster/contracts';
import type { Command, Exit, Watch } from '@muster/sandbox';
import type { CopyFiles } from './files/copy-files.ts';

export interface ToolContext {
  files: CopyFiles;
  /** The paths that the spec's `writes` named, as the gate saw them. */
  targets: readonly Target[];
  /** Runs in the working copy's sandbox, until it ends or the call is cancelled. */
  run(command: Command, watch: Omit<Watch, 'signal'>): Promise<Exit>;
  /** Shows output to people while the call runs. */
  show(text: string): void;
}

export interface Handler {
  spec: ToolSpec;
  handle(args: unknown, context: ToolContext): Promise<ToolResult>;
}

export const handler = <Arguments>(
  spec: ToolSpec<Arguments>,
  handle: (args: Arguments, context: ToolContext) => Promise<ToolResult>,
): Handler => ({ spec, handle: (args, context) => handle(spec.arguments.parse(args), context) });

export const ok = (text: string): ToolResult => ({ status: 'ok', text });
export const failure = (text: string): ToolResult => ({ status: 'error', text });

export function onlyTarget({ targets }: ToolContext): Target {
  if (!targets[0]) throw new Error('The call came without the path that it writes.');
  return targets[0];
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
