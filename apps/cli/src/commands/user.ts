import { type AuditEntry, Role, routes } from '@muster/api';
import { auditFields, auditSentence, inWords } from '@muster/client';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { allUsers, allWorkspaces, findUser, pick } from '../lookup.ts';
import { clientCommand, wholeNumber } from '../options.ts';
import { plain, printTable } from '../terminal.ts';
import { describeExpiry } from './token.ts';
import { addUserLimits } from './user-limits.ts';

type WithRole = ConnectOptions & { role: Role };

export function addUser(program: Command): void {
  const user = program.command('user').description('manage people and service accounts');
  const role = (): Option => new Option('--role <role>').choices(Role.options);
  const about = (name: string, description: string): Command =>
    clientCommand(user, name).description(description).argument('<user>', 'a name, an email address or an id');

  clientCommand(user, 'invite')
    .description('print a link that one person can join with')
    .argument('<email>')
    .addOption(role().default('member'))
    .option('--workspace <workspace...>', 'make them a member of these')
    .action(invite);
  clientCommand(user, 'add')
    .description('add a user, and print their first token')
    .argument('<name>')
    .addOption(role().default('member'))
    .option('--service', 'a service account, which has tokens and no other way in')
    .action(add);
  clientCommand(user, 'list').description('list the users').action(list);
  about('set', 'change a user')
    .addOption(role())
    .option('--name <name>')
    .option('--email <email>', '"" removes it')
    .action(set);
  about('link', 'print a link that signs a person in once, and lets them set a password').action(link);
  about('remove', 'remove a user, with their tokens and memberships').action(remove);

  clientCommand(user, 'audit')
    .description('list the newest administrative changes and sign-ins')
    .option('--user <user>')
    .option('--limit <n>', 'how many', wholeNumber(1000), 50)
    .action(audit);
  addUserLimits(user);
}

async function invite(email: string, options: WithRole & { workspace?: string[] }): Promise<void> {
  const { client } = connect(options);
  const workspaces = await allWorkspaces(client);
  const workspaceIds = options.workspace?.map((name) => pick(workspaces, name, 'workspace').id);
  const { url, expiresAt } = await client.call(routes.createInvitation, {
    body: { email, role: options.role, workspaceIds },
  });
  console.error(`Send them this link. It works once, until ${expiresAt.slice(0, 10)}:`);
  console.log(url);
}

async function add(name: string, options: WithRole & { service?: true }): Promise<void> {
  const { client } = connect(options);
  const { id } = await client.call(routes.createUser, {
    body: { name, role: options.role, kind: options.service && 'service' },
  });
  const { token, expiresAt } = await client.call(routes.createToken, { params: { id }, body: { name: 'first' } });
  console.error(`Added ${name}. Their MUSTER_TOKEN ${describeExpiry(expiresAt)}, and is shown only this once:`);
  console.log(token);
}

async function list(options: ConnectOptions): Promise<void> {
  const rows = (await allUsers(connect(options).client)).map(({ name, email, role, kind, id }) => [
    name,
    email ?? '-',
    role,
    kind,
    id,
  ]);
  printTable(['NAME', 'EMAIL', 'ROLE', 'KIND', 'ID'], rows, 'No user.');
}

async function set(wanted: string, options: Partial<WithRole> & { name?: string; email?: string }): Promise<void> {
  const { client } = connect(options);
  const body = { name: options.name, role: options.role, email: options.email === '' ? null : options.email };
  const user = await client.call(routes.updateUser, { params: await findUser(client, wanted), body });
  console.log(plain(`${user.name}${user.email ? ` <${user.email}>` : ''} has the role ${user.role}.`));
}

async function link(wanted: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const { url } = await client.call(routes.createSignInLink, { params: await findUser(client, wanted) });
  console.error('This link works once, for a day:');
  console.log(url);
}

async function remove(wanted: string, options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const user = await findUser(client, wanted);
  await client.call(routes.removeUser, { params: user });
  console.log(plain(`Removed ${user.name}.`));
}

function auditLine(entry: AuditEntry): string {
  const fields = auditFields(entry).map(([name, value]) => `${inWords(name)}: ${value}`);
  return auditSentence(entry) + (fields.length ? ` (${fields.join('; ')})` : '');
}

async function audit(options: ConnectOptions & { user?: string; limit: number }): Promise<void> {
  const { client } = connect(options);
  const users = await allUsers(client, true);
  const userId = options.user && (await findUser(client, options.user, true)).id;
  const { items } = await client.call(routes.listAudit, { query: { userId, limit: options.limit } });
  const rows = items.map((entry) => [
    entry.createdAt.slice(0, 19),
    users.find(({ id }) => id === entry.userId)?.name ?? '-',
    entry.refusal ? `refused (${entry.refusal})` : entry.outcome,
    auditLine(entry),
  ]);
  printTable(['WHEN (UTC)', 'WHO', 'OUTCOME', 'WHAT'], rows, 'Nothing has been recorded.');
}
