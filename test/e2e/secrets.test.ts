import { routes } from '@muster/contracts';
import { addScriptedProvider, call, liveText, openSession, say, until } from '@muster/testkit';
import { query, useStack } from '../support.ts';

const FROM_ENVIRONMENT = 'a key from the environment';
const STORED = 'a stored key of no known shape';
const BY_PATTERN = `ghp_${'A1b2'.repeat(9)}`;

const stack = useStack({ env: { TEAM_KEY: FROM_ENVIRONMENT } });

const placeholderIn = ({ messages }) =>
  /\[secret:\w+]/.exec(
    messages
      .slice(1)
      .map(({ content }) => content)
      .join(),
  )?.[0];
const stepOf = ({ messages }) => messages.filter(({ role }) => role === 'assistant').length;

test('no stored credential or recognised key reaches a provider, the database or a log', async () => {
  await addScriptedProvider(stack, [], { provider: { apiKeyEnv: 'TEAM_KEY' } });
  const script = [
    call('read_file', { path: 'conf' }),
    call('bash', { command: 'cat conf; echo; until [ -e go ]; do sleep 0.05; done' }),
    call('edit_file', { path: 'conf', old_text: 'end', new_text: 'END' }),
    call('grep', { pattern: 'key|ghp' }),
  ];
  const s = await openSession(stack, script, { mode: 'ask', provider: { apiKey: STORED } });
  await s.put('conf', `${STORED}\n${FROM_ENVIRONMENT}\n${BY_PATTERN}\nend`);
  await s.put('AGENTS.md', `Use ${BY_PATTERN}`);
  const watch = s.watch();
  const turn = await s.send(`Mine is ${STORED}, or ${BY_PATTERN}.`);
  await s.decide('allow', `Or ${BY_PATTERN}`);
  await until('the output', () => liveText(watch.seen, 'tool.output').includes('end'));
  await s.put('go', '');
  expect((await s.decide('allow')).diff).toMatch(/\[secret:\w+]\n-end/);
  await s.ended(turn);
  watch.stop();
  expect(liveText(watch.seen, 'tool.output')).toMatch(/^\*+\n.*\n\*+\nend\n$/);

  const tables = await Promise.all(
    ['events', 'tool_calls'].map((table) => query(stack.run.databaseUrl, `select * from ${table}`)),
  );
  const everything = JSON.stringify([s.requests.map(({ body }) => body), tables, stack.launcher.stdout]);
  expect([STORED, FROM_ENVIRONMENT, BY_PATTERN].filter((secret) => everything.includes(secret))).toEqual([]);
  expect(new Set(everything.match(/\[secret:\w+]/g)).size).toBe(3);
});

test('a placeholder is restored in an edit of its own file, and neither in another file nor in a command', async () => {
  const script = (request) => {
    const key = placeholderIn(request);
    const steps = [
      call('read_file', { path: 'conf' }),
      call('edit_file', { path: 'conf', old_text: `old = ${key}`, new_text: `new = ${key}` }),
      call('write_file', { path: 'conf', content: `again = ${key}`, append: true }),
      call('write_file', { path: 'other', content: key, append: true }),
      call('bash', { command: `printf %s '${key}' > echoed` }),
    ];
    return steps[stepOf(request)] ?? say('Done.');
  };
  const s = await openSession(stack, script);
  const inUtf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  await s.put('conf', inUtf16(`old = ${BY_PATTERN}\r\n`));
  await s.put('other', '');
  const results = await s.results();
  const key = placeholderIn(s.requests[1].body);
  expect([await s.bytes('conf'), await s.file('other'), await s.file('echoed')]).toEqual([
    inUtf16(`new = ${BY_PATTERN}\r\nagain = ${BY_PATTERN}`),
    key,
    key,
  ]);
  expect(results.map(({ text }) => text.includes('taken as plain text'))).toEqual([false, false, false, true, true]);
  expect(JSON.stringify(await s.client.call(routes.listEvents, { params: s }))).not.toContain(BY_PATTERN);
});
