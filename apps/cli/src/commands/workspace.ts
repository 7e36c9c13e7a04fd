import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { routes, type Source, WorkspaceRole } from '@muster/api';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { allWorkspaces, findUser, findWorkspace, pick } from '../lookup.ts';
import { type TuningOptions, tuningFields, withTuningOptions } from '../model-options.ts';
import { offerAuto } from '../offer-auto.ts';
import { clientCommand } from '../options.ts';
import { plain, printTable, warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import {
  describeSettings,
  type WorkspaceOptions,
  withWorkspaceOptions,
  workspaceFields,
} from '../workspace-options.ts';

interface AddOptions extends ConnectOptions, WorkspaceOptions {
  git?: string;
  ref?: string;
  folder?: string;
  model?: string;
}

export function addWorkspace(program: Command): void {
  const workspace = program.command('workspace').description('manage workspaces');
  const adding = clientCommand(workspace, 'add')
    .description('make a workspace: empty, from git, or on a folder of the server')
    .argument('<name>')
    .option('--git <url>', 'each session gets its own clone and branch')
    .option('--ref <ref>', 'the branch, tag or commit to start from')
    .addOption(new Option('--folder <path>', 'sessions work in this folder itself').conflicts('git'))
    .option('--model <provider/model>', "the workspace's default model");
  withWorkspaceOptions(adding).action(add);
  const setting = withTuningOptions(clientCommand(workspace, 'set'))
    .description('change its settings; "inherit" as a model leaves that to the team')
    .argument('<workspace>')
    .option('--model <model>', 'its default model')
    .option('--summary-model <model>')
    .option('--fallback <model...>', 'tried in order when a provider fails; "none" for no fallback')
    .option('--allow <model...>', 'the only models that it may use, as provider/model or provider/*')
    .option('--no-git-credential', 'forget the stored token or key');
  withWorkspaceOptions(setting).action(set);
  clientCommand(workspace, 'list').description('list the workspaces that you may see').action(list);
  clientCommand(workspace, 'archive')
    .description('keep it to be read, take no new work in it, and pause its schedules')
    .argument('<workspace>')
    .action((name: string, options: ConnectOptions) => setArchived(name, true, options));
  clientCommand(workspace, 'restore')
    .description('take it out of the archive')
    .argument('<workspace>')
    .action((name: string, options: ConnectOptions) => setArchived(name, false, options));
  clientCommand(workspace, 'delete')
    .description("delete it with everyone's sessions; a host folder's files and the ledger stay")
    .argument('<workspace>')
    .option('--yes', 'go ahead; without it nothing is deleted')
    .action(remove);
  clientCommand(workspace, 'interpreters')
    .description('try the interpreters and compilers in its sandbox')
    .argument('<workspace>')
    .action(interpreters);
  clientCommand(workspace, 'reset-setup')
    .description("forget its setup's results and its package caches")
    .argument('<workspace>')
    .action(resetSetup);
  clientCommand(workspace, 'share')
    .description('make a user a member of a workspace')
    .argument('<workspace>')
    .argument('<user>')
    .addOption(new Option('--role <role>').choices(WorkspaceRole.options).default('member'))
    .action(share);
}

function sourceFrom({ git, ref, folder }: AddOptions): Source {
  if (git) return { kind: 'git', url: existsSync(git) ? resolve(git) : git, ref };
  if (ref) throw new UserError('--ref needs --git.');
  return folder ? { kind: 'folder', path: resolve(folder) } : { kind: 'empty' };
}

async function add(name: string, options: AddOptions): Promise<void> {
  const body = { name, source: sourceFrom(options), defaultModel: options.model, ...(await workspaceFields(options)) };
  const { client } = connect(options);
  const { id } = await client.call(routes.createWorkspace, { body });
  console.log(`Made workspace ${name} (${id}).`);
  if (options.git && !options.mode) await offerAuto(client, id);
}

interface SetOptions extends ConnectOptions, TuningOptions, WorkspaceOptions {
  gitCredential: boolean;
  model?: string;
  summaryModel?: string;
  fallback?: string[];
  allow?: string[];
}

async function set(name: string, options: SetOptions): Promise<void> {
  const { client } = connect(options);
  const params = { id: pick(await allWorkspaces(client), name, 'workspace').id };
  const own = <Value extends string | string[]>(given: Value | undefined): Value | null | undefined =>
    String(given) === 'inherit' ? null : given;
  const body = {
    defaultModel: own(options.model),
    summaryModel: own(options.summaryModel),
    fallbackModels: String(options.fallback) === 'none' ? [] : own(options.fallback),
    allowedModels: own(options.allow),
    ...tuningFields(options),
    ...(await workspaceFields(options)),
    ...(!options.gitCredential && { gitCredential: null }),
  };
  const workspace = await client.call(routes.updateWorkspace, { params, body });
  const models = await client.call(routes.getWorkspaceModels, { params });
  for (const [name, value] of Object.entries({ ...models, ...describeSettings(workspace) }))
    console.log(plain(`${name}: ${[value ?? []].flat().join(', ') || 'none'}`));
}

async function setArchived(name: string, archived: boolean, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  await client.call(routes.updateWorkspace, { params: await findWorkspace(client, name), body: { archived } });
  console.log(
    archived
      ? 'Archived. Its schedules and triggers are paused.'
      : 'Restored. Its schedules and triggers stay paused until you resume them.',
  );
}

async function remove(wanted: string, options: ConnectOptions & { yes?: true }): Promise<void> {
  const { client } = connect(options);
  const { id, name } = pick(await allWorkspaces(client), wanted, 'workspace');
  if (!options.yes)
    throw new UserError(`This deletes ${name} for good, with everyone's sessions in it. Add --yes to go ahead.`);
  await client.call(routes.deleteWorkspace, { params: { id } });
  console.log(plain(`Deleted ${name}.`));
}

function describe(source: Source): string {
  if (source.kind === 'git') return `git ${source.url} ${source.ref ?? ''}`;
  return source.kind === 'folder' ? `folder ${source.path}` : 'empty';
}

async function list(options: ConnectOptions): Promise<void> {
  const rows = (await allWorkspaces(connect(options).client)).map(({ name, id, source, archived }) => [
    archived ? `${name} (archived)` : name,
    id,
    describe(source),
  ]);
  printTable(['NAME', 'ID', 'SOURCE'], rows, 'No workspace yet. Make one with `muster workspace add`.');
}

async function share(
  workspaceName: string,
  userName: string,
  options: ConnectOptions & { role: WorkspaceRole },
): Promise<void> {
  const { client } = connect(options);
  const workspace = pick(await allWorkspaces(client), workspaceName, 'workspace');
  const user = await findUser(client, userName);
  await client.call(routes.putMember, { params: { id: workspace.id, userId: user.id }, body: { role: options.role } });
  console.log(`${user.name} now has the role ${options.role} in ${workspace.name}.`);
}

async function interpreters(name: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const { found, problems } = await client.call(routes.getInterpreters, { params: await findWorkspace(client, name) });
  warn(problems);
  const rows = found.map(({ name, path, runs, version }) => [name, path, runs ? version : `does not run: ${version}`]);
  printTable(['NAME', 'PATH', 'VERSION'], rows, 'None was found.');
}

async function resetSetup(name: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  await client.call(routes.resetSetup, { params: await findWorkspace(client, name) });
  console.log("The setup runs anew at each session's next turn.");
}
