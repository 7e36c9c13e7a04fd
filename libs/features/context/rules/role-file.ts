import { GROUP_MARK, groupOf, type RoleTerms, toolAlias } from '@muster/contracts';
import { oneLine, withOptionalFrontMatter } from '@muster/prompts';

const MAX_TOOLS = 1000;

/** One tool of Claude Code's does the work of several here. */
const COMES_WITH = new Map([
  ['bash', ['process']],
  ['find_files', ['list_dir']],
  ['spawn_agent', ['agent']],
]);
/** A role that is denied one tool is denied those that do much the same. */
const GOES_WITH = new Map([
  ['bash', ['run_script', 'run_package_script']],
  ['write_file', ['write_version', 'apply_patch']],
  ['edit_file', ['apply_patch', 'rename_symbol', 'move_file', 'delete_file']],
]);

/** Names are parted by commas or by spaces, and one may have a pattern, as in `Bash(git diff:*)`. */
const entriesIn = (items: readonly string[]): string[] =>
  items.flatMap((item) => item.match(/[^\s(]+(\([^)]*\)?)?/g) ?? []);

/** Those of the tools that an entry stands for. `mcp__NAME` and `mcp__NAME__*` are all of a server's. */
function toolsFor(entry: string, tools: readonly string[]): string[] {
  const written = entry.replace(/\(.*/s, '');
  if (written === '*' || written === 'mcp__*') return tools.filter((tool) => written === '*' || groupOf(tool));
  const name = toolAlias(written) ?? written.replace(/^mcp__/, '');
  const server = written.startsWith('mcp__') || name.includes(GROUP_MARK) ? name.replace(/__\*$/, '') : null;
  return tools.filter((tool) => tool === name || groupOf(tool) === server || COMES_WITH.get(name)?.includes(tool));
}

/** The role that a file of `.claude/agents` describes, for an agent that has these tools. It can only take away. */
export function readRoleFile(name: string, markdown: string, tools: readonly string[]): RoleTerms {
  const { body, fields, list } = withOptionalFrontMatter(markdown);
  const given = list('tools');
  const allowed = given && (given.length || fields.get('tools') !== '') ? entriesIn(given) : undefined;
  const denied = entriesIn(list('disallowedtools') ?? list('disallowed-tools') ?? [])
    .flatMap((entry) => toolsFor(entry, tools))
    .flatMap((tool) => [tool, ...(GOES_WITH.get(tool) ?? [])]);
  const kept = new Set(allowed?.flatMap((entry) => toolsFor(entry, tools)) ?? tools);
  // A list of tools cannot hold a pattern, so a person judges whatever does more than read.
  const hasPattern = allowed?.some((entry) => entry.includes('('));
  return {
    name,
    prompt: body,
    tools: allowed || denied.length ? [...kept].filter((tool) => !denied.includes(tool)).slice(0, MAX_TOOLS) : null,
    mode: oneLine(fields.get('permissionmode')) === 'plan' ? 'read_only' : hasPattern ? 'ask' : null,
  };
}
