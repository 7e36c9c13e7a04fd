import { type PathUse, type Target, type ToolOutput, type ToolSpec, type TurnRef, toolOutput } from '@muster/contracts';
import type { CopyFiles, HiddenPaths } from '@muster/workspace';
import type { CallScope } from './call-scope.ts';
import type { CopyLanguages } from './language/servers.ts';
import type { SessionProcesses } from './process/processes.ts';
import type { SeenFiles } from './seen-files.ts';

export interface ToolContext extends CallScope {
  /** For a check on a file, and for what a run presents: the turns whose work counts. */
  family?: readonly TurnRef[] | undefined;
  files: CopyFiles;
  hidden: HiddenPaths;
  processes: SessionProcesses;
  languages: CopyLanguages;
  /** The paths that the call names, as the gate saw them. */
  targets: readonly Target[];
  seen: SeenFiles;
  /** The paths that the call has worked on, whose folders' instructions then apply. */
  visited: Set<string>;
  /** Where tesseract is installed, if not among the system's programs. */
  tesseractFolder: string | undefined;
  /** A process on the runner has asked for it, in place of a model, and takes the result whole. */
  isForProcess?: boolean;
  /** Fires when the turn is cancelled or a person stops the call. */
  signal: AbortSignal;
  /** Shows output to people while the call runs. */
  show(text: string): void;
}

export interface Handler {
  spec: ToolSpec;
  handle(args: unknown, context: ToolContext): Promise<ToolOutput>;
  /** For a spec with `findsTargets`. It must change nothing. */
  findTargets(args: unknown, context: ToolContext): Promise<PathUse[]>;
  /** It tells the tracker of its changes itself. */
  tracksItself?: true;
}

export const handler = <Arguments>(
  spec: ToolSpec<Arguments>,
  handle: (args: Arguments, context: ToolContext) => Promise<ToolOutput>,
  findTargets: (args: Arguments, context: ToolContext) => Promise<PathUse[]> = async () => [],
): Handler => ({
  spec,
  handle: (args, context) => handle(spec.arguments.parse(args), context),
  findTargets: (args, context) => findTargets(spec.arguments.parse(args), context),
});

export const ok = (text: string, structured?: ToolOutput['structured_content']): ToolOutput =>
  toolOutput('ok', text, structured);
export const failure = (text: string): ToolOutput => toolOutput('error', text);

export function targetAt({ targets }: ToolContext, index = 0): Target {
  if (!targets[index]) throw new Error('The call came without the path that it writes.');
  return targets[index];
}
