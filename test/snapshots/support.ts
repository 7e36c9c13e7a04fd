import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { call, openSession, say, TestSession, until } from '@muster/testkit';
import { query } from '../support.ts';

/** A model that runs what follows `$ ` in its message, and hands what follows `> ` to a subagent. */
export function obedient({ messages }) {
  const at = messages.findLastIndex(({ role, content }) => role === 'user' && /^[$>] /m.test(content));
  const [, mark, rest] = /^([$>]) (.*)/m.exec(messages[at]?.content) ?? [];
  const replies =
    mark === '$'
      ? [call('bash', { command: rest })]
      : [call('spawn_agent', { task: rest }), call('agent', { action: 'wait' })];
  const isLatest = !messages.slice(at + 1).some(({ role, tool_calls }) => role === 'assistant' && !tool_calls);
  return (
    (mark && isLatest && replies[messages.slice(at).filter(({ role }) => role === 'assistant').length]) || say('Done.')
  );
}

export const obeying = (stack, options) => openSession(stack, obedient, options);

/** Runs a command as a turn of its own, and returns what it printed. */
export async function sh(s, command) {
  const turn = await s.run(`$ ${command}`);
  const { text } =
    (await s.events('tool.finished')).findLast(({ turnId, name }) => turnId === turn.id && name === 'bash') ?? {};
  expect([turn.error, text]).toEqual([null, expect.stringMatching(/\[exit code 0]$/)]);
  return { ...turn, output: text.replace(/\n?\[exit code 0]$/, '') };
}

export async function fork(s, turn) {
  const made = await s.client.call(routes.forkSession, { params: s, body: { turnId: turn?.id } });
  return Object.assign(new TestSession(s.client, made.id, s.workspaceId, s.requests), { made });
}

export const undo = (s, turn, body = {}) => s.client.call(routes.undoTurn, { params: turn, body });
export const changesOf = async (s, turn) => (await s.client.call(routes.listChanges, { params: turn })).items;
export const patchOf = async (s) =>
  Buffer.from(await (await s.client.open(routes.getPatch, { params: s })).arrayBuffer());

export const isOnDisk = (stack, s) => fs.existsSync(join(stack.dataDir, 'copies', s.id, 'files'));

/** The KiB that a session takes, in its folder and its snapshots. */
export function diskOf(stack, s) {
  const sums = execFileSync('du', ['-skc', '--exclude=overlay', `copies/${s.id}`, `blobs/snapshots/${s.id}`], {
    cwd: stack.dataDir,
  });
  return Number(/(\d+)\ttotal/.exec(`${sums}`)[1]);
}

/** Queues what the scheduler does for a session that has been idle for a day. */
export const queueIdle = (stack, s) =>
  query(
    stack.run.databaseUrl,
    `with noted as (update sessions set evicted_after = coalesce(last_turn, id) where id = $1)
    insert into discards (session_id, copy_id, only_ignored) values ($1, $1, true) on conflict (session_id) do update set due_at = now()`,
    [s.id],
  );

export async function fallIdle(stack, s) {
  await queueIdle(stack, s);
  const queued = () => query(stack.run.databaseUrl, 'select from discards where session_id = $1', [s.id]);
  await until('the copy to be reduced', async () => !(await queued()).length);
  expect(isOnDisk(stack, s)).toBe(false);
}
