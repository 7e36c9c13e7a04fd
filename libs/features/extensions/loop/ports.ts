import type { FoundSkill, McpListing, Outcome, ToolResult, ToolSpec } from '@muster/contracts';
import type { ActiveTurn, StartedCall, TurnContext } from '@muster/core';

/** What a turn has, beside the built-in tools. */
export interface Equipment {
  areSkillsOn: boolean;
  /** All but those in the workspace's files. Null if the turn has no skills at all. */
  skills: readonly FoundSkill[] | null;
  servers: readonly { name: string; listing: McpListing | undefined; problem: string | undefined }[];
}

export interface ExtensionPorts {
  pluginTools: readonly ToolSpec[];
  /** Before a turn's first step it may wait for servers, unless aborted. */
  equip(context: TurnContext): Promise<Equipment>;
  /** Run or attach, for a skill or a server's tool. */
  runOnRunner(turn: ActiveTurn, call: StartedCall, signal: AbortSignal): Promise<Outcome | 'lost'>;
  runPluginTool(turn: ActiveTurn, call: StartedCall, signal: AbortSignal): Promise<ToolResult>;
}
