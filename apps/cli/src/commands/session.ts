import { writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { type Attachment, DEFAULT_ROLE, messageOf, routes, SESSION_FOLDER } from '@muster/api';
import { allPages, type Client } from '@muster/client';
import type { Command } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { allWorkspaces, everyPage, findTurn } from '../lookup.ts';
import { clientCommand, wholeNumber } from '../options.ts';
import { guessWarning, plain, printTable, warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { addFollowing } from './follow.ts';

type OutputOptions = ConnectOptions & { output?: string };

export function addSession(program: Command): void {
  const session = program.command('session').description('look into sessions, and take their work out');
  const about = (name: string, description: string): Command =>
    clientCommand(session, name).description(description).argument('<session>', 'its id');
  const OUTPUT = ['-o, --output <file>', 'write it there, and not to standard output'] as const;
  clientCommand(session, 'list')
    .description('list the sessions that were last worked in')
    .option(
      '--search <words>',
      'only those with these words or "phrases" in a title, message, command or attachment\'s name',
    )
    .option('--limit <n>', 'how many', wholeNumber(1000), 20)
    .action(list);
  about('turns', "list a session's turns").action(turns);
  about('children', 'list the sessions that work for it: steps, stages, runs and subagents').action(children);
  about('patch', 'download its changes, for `git apply`')
    .option(...OUTPUT)
    .action(patch);
  addFollowing(session);
  about('export', 'download the conversation as markdown')
    .option('--jsonl', 'the whole log instead, with one event a line')
    .option(...OUTPUT)
    .action(exportLog);
  about('delete', 'delete it, and the files that are its own').action(async (id: string, options: ConnectOptions) => {
    await connect(options).client.call(routes.deleteSession, { params: { id } });
    console.log('Deleted.');
  });
  about('get', 'download a file')
    .argument('<path>', 'in the workspace, or under /session')
    .option(...OUTPUT)
    .action(get);
  about('cat', 'print a text file of the workspace, whatever its encoding')
    .argument('<path>')
    .option('--encoding <name>', 'if the file is not Unicode, such as windows-1250')
    .action(cat);
  about('files', 'list what it keeps under /session: attachments, long output, images, artifacts').action(files);
  about('keep', 'copy an attachment into the workspace')
    .argument('<attachment>', 'its name, path or id')
    .argument('[path]', 'in the workspace (default: its name)')
    .option('--overwrite', 'replace a file that is there')
    .action(keep);
  about('delete-attachment', "remove an attachment's file")
    .argument('<attachment>', 'its name, path or id')
    .action(deleteAttachment);
  about('commands', 'list the commands that it is running').action(commands);
  about('stop', 'stop one command, and let the turn go on')
    .argument('[call]', 'from `session commands` (default: the one that the turn waits for)')
    .action(stop);
  about('allow-host', "add to its workspace's allowed hosts, for all of that workspace's sessions")
    .argument('<host...>', 'such as registry.npmjs.org, or example.com:8443')
    .action(allowHosts);
  clientCommand(session, 'fork')
    .description('open a session with the conversation and the files as a turn left them')
    .argument('<id>', "a turn's id, or a session's for the session as it stands")
    .action(fork);
}

async function list(options: ConnectOptions & { limit: number; search?: string }): Promise<void> {
  const { client } = connect(options);
  const names = new Map((await allWorkspaces(client)).map(({ id, name }) => [id, name]));
  const { items } = await client.call(routes.listSessions, {
    query: { limit: options.limit, q: options.search, order: 'active' },
  });
  const rows = items.map(({ id, workspaceId, status, activeAt, title, pullRequest, match, excerpt }) => [
    id,
    names.get(workspaceId) ?? workspaceId,
    status,
    activeAt.slice(0, 19),
    pullRequest ? `#${pullRequest.number} ${pullRequest.state}` : '',
    title ?? '',
    ...(options.search ? [match?.turnId ?? '', excerpt ?? ''] : []),
  ]);
  printTable(
    [
      'ID',
      'WORKSPACE',
      'STATUS',
      'ACTIVE (UTC)',
      'PULL REQUEST',
      'TITLE',
      ...(options.search ? ['TURN', 'MATCH'] : []),
    ],
    rows,
    options.search ? 'No session has those words.' : 'No session yet. `muster exec` opens one.',
  );
}

async function turns(id: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const all = await allPages((cursor) => client.call(routes.listTurns, { params: { id }, ...everyPage(cursor) }));
  const rows = all.map((turn) => [
    turn.id,
    turn.status,
    String(turn.changes?.fileCount ?? 0),
    turn.text.replace(/\s+/g, ' ').slice(0, 60),
  ]);
  printTable(['ID', 'STATUS', 'FILES', 'ANSWER'], rows, 'This session has no turn yet.');
}

async function children(id: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const all = await allPages((cursor) => client.call(routes.listChildren, { params: { id }, ...everyPage(cursor) }));
  const rows = all.map((child) => [
    child.id,
    child.role ?? DEFAULT_ROLE,
    child.status,
    child.costUsd ?? 'unpriced',
    child.title ?? '',
  ]);
  printTable(['ID', 'ROLE', 'STATUS', 'USD', 'TITLE'], rows, 'This session has no children.');
}

async function save({ body }: Response, { output }: OutputOptions): Promise<void> {
  if (!output) return pipeline(body ?? [], process.stdout, { end: false });
  await writeFile(output, body ?? '').catch((error) =>
    Promise.reject(new UserError(`Cannot write ${output}: ${messageOf(error)}`)),
  );
}

async function patch(id: string, options: OutputOptions): Promise<void> {
  await save(await connect(options).client.open(routes.getPatch, { params: { id } }), options);
}

async function exportLog(id: string, options: OutputOptions & { jsonl?: true }): Promise<void> {
  const query = { format: options.jsonl ? 'jsonl' : 'markdown' } as const;
  await save(await connect(options).client.open(routes.exportSession, { params: { id }, query }), options);
}

async function get(id: string, path: string, options: OutputOptions): Promise<void> {
  const isSaved = path.startsWith(`${SESSION_FOLDER}/`);
  const params = { id, path: isSaved ? path.slice(SESSION_FOLDER.length + 1) : path };
  await save(await connect(options).client.open(isSaved ? routes.getSavedFile : routes.getFile, { params }), options);
}

async function cat(id: string, path: string, options: ConnectOptions & { encoding?: string }): Promise<void> {
  const query = { path, encoding: options.encoding };
  const file = await connect(options).client.call(routes.getFileText, { params: { id }, query });
  if (file.text === null) throw new UserError(`${path} is not text. \`muster session get\` downloads it.`);
  process.stdout.write(plain(file.text.replace(/\r\n?/g, '\n')));
  if (file.encodingGuessed) warn([guessWarning(path, file.encoding, 'name it with --encoding')]);
}

async function files(id: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const all = await allPages((cursor) => client.call(routes.listSavedFiles, { params: { id }, ...everyPage(cursor) }));
  const rows = all.map(({ path, kind, size, sha256 }) => [path, kind, String(size), sha256]);
  printTable(['PATH', 'KIND', 'BYTES', 'SHA256'], rows, 'This session has saved no file.');
}

/** Of several with one name, the newest. */
async function findAttachment(client: Client, id: string, named: string): Promise<Attachment> {
  const all = await allPages((cursor) => client.call(routes.listAttachments, { params: { id }, ...everyPage(cursor) }));
  const found = all.findLast((one) => [one.id, one.name, one.path].includes(named.normalize()));
  if (!found) throw new UserError(`This session has no attachment ${named}.`);
  return found;
}

async function keep(
  id: string,
  named: string,
  path: string | undefined,
  options: ConnectOptions & { overwrite?: true },
): Promise<void> {
  const { client } = connect(options);
  const found = await findAttachment(client, id, named);
  const body = { path, overwrite: options.overwrite };
  const kept = await client.call(routes.keepAttachment, { params: { id, attachmentId: found.id }, body });
  console.log(plain(`Saved as ${kept.path}.`));
}

async function deleteAttachment(id: string, named: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const found = await findAttachment(client, id, named);
  await client.call(routes.deleteAttachment, { params: { id, attachmentId: found.id } });
  console.log(plain(`Deleted ${found.path}.`));
}

async function commands(id: string, options: ConnectOptions): Promise<void> {
  const { items } = await connect(options).client.call(routes.listCommands, { params: { id } });
  const rows = items.map(({ callId, processId, startedAt, command }) => [
    callId,
    processId ? `process ${processId}` : 'the turn',
    startedAt,
    command.replace(/\s+/g, ' '),
  ]);
  printTable(['CALL', 'IN', 'SINCE', 'COMMAND'], rows, 'This session has no command running.');
}

async function stop(id: string, named: string | undefined, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const callId =
    named ??
    (await client.call(routes.listCommands, { params: { id } })).items.find(({ processId }) => !processId)?.callId;
  if (!callId)
    throw new UserError(
      'The turn is not waiting for a command. `muster session commands` lists those in the background.',
    );
  await client.call(routes.stopCommand, { params: { id, callId } });
  console.log('Stopped.');
}

async function allowHosts(id: string, hosts: string[], options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const { workspaceId } = await client.call(routes.getSession, { params: { id } });
  const { name, allowedHosts } = await client.call(routes.allowHosts, { params: { id: workspaceId }, body: { hosts } });
  console.log(plain(`The allowed hosts of ${name} are now: ${allowedHosts.join(', ')}`));
}

async function fork(id: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const turn = await findTurn(client, id, () => true, 'has been sent');
  const made = await client.call(routes.forkSession, {
    params: { id: turn.sessionId },
    body: { turnId: turn.id === id.toLowerCase() ? turn.id : undefined },
  });
  for (const { path, reason } of made.notRewound) console.error(plain(`The fork lacks ${path}. ${reason}`));
  console.log(made.id);
  console.error(`To go on in it: muster exec --session ${made.id} "…"`);
}
