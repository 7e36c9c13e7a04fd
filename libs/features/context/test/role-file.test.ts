import { readRoleFile } from '../rules/role-file.ts';

const TOOLS = ['read_file', 'edit_file', 'apply_patch', 'bash', 'process', 'run_script', 'db__query', 'db__drop'];

test.each([
  ['model: opus\npermissionMode: bypassPermissions', null, null],
  ['tools:', null, null],
  ['tools: []', [], null],
  ['tools: Read, Bash, WebSearch', ['read_file', 'bash', 'process'], null],
  ['tools: Read Edit', ['read_file', 'edit_file'], null],
  ['tools:\n  - Read\n  - mcp__db__query', ['read_file', 'db__query'], null],
  ['tools: ["mcp__db"]\ndisallowedTools: mcp__db__drop', ['db__query'], null],
  ['tools: Bash(git diff:*)', ['bash', 'process'], 'ask'],
  ['disallowedTools: Edit, Bash, mcp__db__*', ['read_file'], null],
  ['permissionMode: plan', null, 'read_only'],
])('a role with %j', (fields, tools, mode) => {
  const role = readRoleFile('a', `---\nname: a\n${fields}\n---\nLook.`, TOOLS);
  expect(role).toEqual({ name: 'a', prompt: 'Look.', tools, mode });
});
