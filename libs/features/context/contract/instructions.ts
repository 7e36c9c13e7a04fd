export const INSTRUCTION_LIMITS = {
  fileChars: 32_000,
  /** Of all that hold for one folder, imports included. */
  folderChars: 64_000,
  /** In one folder of rules, commands or agents. */
  files: 200,
  imports: 50,
  importDepth: 5,
  /** Of a command or a role, which is refused and never cut. */
  promptChars: 100_000,
};

/** Only at the workspace's root. */
export const COMMANDS_FOLDER = '.claude/commands';
export const AGENTS_FOLDER = '.claude/agents';
