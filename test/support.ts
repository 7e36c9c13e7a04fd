import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { openSession, START_MS, Stack } from '@muster/testkit';
import pg from 'pg';

/** A Muster that lasts as long as the test file. */
export function useStack(options) {
  const stack = new Stack(options);
  beforeAll(() => stack.start(), START_MS);
  // No test begins while a process that the one before it killed is still away.
  afterEach(() => stack.recovered());
  afterAll(() => stack.close());
  return stack;
}

/**
 * A Muster that other files use at the same time, with the settings in shared-stack/setup.js. It is for tests that keep to
 * their own workspaces, providers and users, and stop no process.
 */
export function useSharedStack() {
  const stack = new Stack();
  beforeAll(async () => {
    const response = await fetch(process.env.SHARED_STACK_URL);
    if (!response.ok) throw new Error(await response.text());
    await stack.attach(await response.json());
  }, START_MS);
  afterAll(() => stack.close());
  return stack;
}

export async function query(url, text, values) {
  // A connection that breaks fails its query too.
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@localhost', '-c', 'init.defaultBranch=main', ...args], {
    cwd,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
  }).trim();

export function repository(stack, files) {
  const folder = stack.folder(files);
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'first'],
  ])
    git(folder, ...args);
  return folder;
}

export const problem = (status, detail = /./) => ({ problem: { status, detail: expect.stringMatching(detail) } });

/** A request's messages, without the note that tells every session where it is. */
export const messagesOf = ({ body }) => body.messages.filter(({ content }) => !/^\[Muster] Today is/.test(content));

export const userTexts = (request) =>
  messagesOf(request)
    .filter((m) => m.role === 'user')
    .map((m) => m.content);

export function isAlive(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const environmentOf = (pid) =>
  Object.fromEntries(
    fs
      .readFileSync(`/proc/${pid}/environ`, 'utf8')
      .split('\0')
      .map((entry) => entry.split(/=(.*)/s, 2)),
  );

/** A command that notes that it began, and ends when the test makes the file `go`. */
export const WAITING_COMMAND = "echo x >> began; until [ -e go ]; do sleep 0.2; done; echo fin''ished";

export async function expectNotStored(stack, secret) {
  const tables = await query(stack.run.databaseUrl, "select tablename from pg_tables where schemaname = 'public'");
  const selects = tables.map(({ tablename }) => `select t::text from ${tablename} t`);
  const dumps = await query(stack.run.databaseUrl, selects.join(' union all '));
  expect(JSON.stringify(dumps)).not.toContain(secret);
  expect(JSON.stringify(dumps)).not.toContain(Buffer.from(secret).toString('hex'));
}

/** Six turns of over 200 events and one dollar each. Only the first changes a file. */
export async function manyTurns(stack) {
  const sums = (turn) =>
    Array.from({ length: 25 }, (_, n) => ({ call: 'calculate', args: { expression: `${turn} + ${n}` } }));
  const usage = { prompt_tokens: 0, completion_tokens: 200 };
  const script = Array.from({ length: 6 }, (_, turn) => [
    { pieces: turn ? sums(turn) : [{ call: 'write_file', args: { path: 'first.txt', content: 'a' } }, ...sums(turn)] },
    ...[1, 2, 3].map((step) => ({ pieces: sums(turn * 10 + step) })),
    { pieces: [`Answer ${turn}.`] },
  ]).flat();
  const s = await openSession(
    stack,
    script.map((reply) => ({ ...reply, usage })),
    { modelFields: { prices: { input: '0', output: '1000' } } },
  );
  const turns = [];
  for (let turn = 0; turn < 6; turn++) turns.push(await s.run(`Question ${turn}.`));
  return { s, turns };
}
