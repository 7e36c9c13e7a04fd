import { onlyReadsWithoutRules, type Preset, type Routes, type RuleMatch, routes, type Schedule } from '@muster/api';
import type { Client, Input } from '@muster/client';
import type { Command } from 'commander';
import type { ConnectOptions } from '../connect.ts';
import { findWorkspace } from '../lookup.ts';
import { clientCommand, repeated } from '../options.ts';
import { warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { type SettingOptions, settingsOf, withSettings } from './options.ts';

const READING_TOOLS = ['read_file', 'list_dir', 'grep', 'find_files', 'present_artifact'];

export interface AddOptions extends ConnectOptions, SettingOptions {
  kind?: Schedule['kind'];
  workspace?: string;
  tools?: string;
  allowWrite?: string[];
  allowCommand?: string[];
  paused?: true;
}

export const addCommand = (group: Command): Command =>
  withSettings(
    clientCommand(group, 'add')
      .description(`make a ${group.name()}, which runs as you`)
      .argument('<name>')
      .argument('[prompt]'),
  )
    .option('--workspace <name>', 'by name or id (default: the one on this folder)')
    .option(
      '--tools <names>',
      `all that it has, for good, or "none" (default: ${READING_TOOLS.join(',')}, and those for what you allow)`,
    )
    .option('--allow-write <glob>', 'files that it may change; repeatable', repeated)
    .option('--allow-command <pattern>', 'a command that it may run, with * for anything; repeatable', repeated)
    .option('--paused', 'do not run it yet');

function toolsOf(
  { kind, tools, allowWrite, allowCommand }: AddOptions,
  enabled: readonly string[] | null,
  preset: Preset | undefined,
): string[] {
  if (tools !== undefined) return tools.split(/[\s,]+/).filter((name) => name && name !== 'none');
  const asking = kind === 'slack' ? ['ask_user'] : [];
  const usual = preset?.tools ?? [...READING_TOOLS, ...asking].filter((name) => enabled?.includes(name) ?? true);
  return [...usual, ...(allowWrite ? ['write_file', 'edit_file'] : []), ...(allowCommand ? ['bash'] : [])];
}

export type NewBody = Input<Routes['createSchedule']>['body'];

/** Makes a schedule or a trigger with `create`, and gives it the rules that the options ask for. */
export async function addWithRules<Made extends Schedule>(
  client: Client,
  { name, prompt }: Pick<NewBody, 'name' | 'prompt'>,
  options: AddOptions,
  create: (body: NewBody) => Promise<Made>,
  preset?: Preset,
): Promise<Made> {
  const { delivery, ...settings } = settingsOf(options);
  if (delivery && !delivery.url) throw new UserError('Say where to deliver, with --deliver.');
  const workspace = await findWorkspace(client, options.workspace);
  const tools = toolsOf(options, workspace.tools, preset);
  if (options.allowCommand && !tools.includes('bash')) throw new UserError('--allow-command needs bash in --tools.');
  if (options.allowWrite && tools.every((tool) => READING_TOOLS.includes(tool)))
    throw new UserError('--allow-write needs write_file or edit_file in --tools.');
  const matches: RuleMatch[] = [
    ...(options.allowWrite ?? []).map((path) => ({ tier: 'write' as const, path })),
    ...(options.allowCommand ?? []).map((command) => ({ command })),
    ...(preset?.allowed ?? []).flatMap((tool) => (tools.includes(tool) ? { tool } : [])),
  ];

  // It begins paused, so that no run comes before its rules do.
  const body = { ...settings, name, prompt, tools, workspaceId: workspace.id, paused: true };
  const made = await create({ ...body, delivery: delivery?.url ? { ...delivery, url: delivery.url } : null });
  const params = { id: made.id };
  try {
    for (const match of matches)
      await client.call(routes.createRule, { body: { scheduleId: made.id, effect: 'allow', ...match } });
  } catch (error) {
    await client.call(routes.deleteSchedule, { params });
    throw error;
  }
  if (!matches.length && onlyReadsWithoutRules(made) && tools.some((tool) => /^(write|edit)_file$|^bash$/.test(tool)))
    warn([
      `The ${made.kind === 'timer' ? 'schedule' : 'trigger'} has no rule yet, so it can only read. \`muster rule allow --schedule NAME\` adds one.`,
    ]);
  return { ...made, ...(!options.paused && (await client.call(routes.resumeSchedule, { params }))) };
}
