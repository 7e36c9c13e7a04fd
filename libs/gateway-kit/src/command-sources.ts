import type { SlashCommand, User, Workspace } from '@muster/contracts';
import type { SessionView } from '@muster/db';
import type { Policy } from '@muster/policy';
import type { TypedCommand } from '@muster/prompts';
import { Registry } from '@muster/service-kit';

/** Whose commands, and where. */
export interface CommandScope {
  user: User;
  workspace: Workspace;
  view: SessionView | undefined;
  policy: Policy;
  /** Whether Muster has a command of this name itself. */
  isReserved(name: string): boolean;
}

export interface CommandSource {
  kind: SlashCommand['source'];
  list(scope: CommandScope): Promise<SlashCommand[]>;
  /** Undefined if it has no command of that name. It refuses by throwing. */
  expand(scope: CommandScope & { view: SessionView }, typed: TypedCommand): Promise<string | undefined>;
}

/** Features add the slash commands that they know of. */
export class CommandSources extends Registry<CommandSource> {}
