import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { routes } from '@muster/api';
import { call, latch, liveText, muster, openSession, say, TestSession, until } from '@muster/testkit';
import { keysIn, storeWith } from '../blobs/support.ts';
import { attach, png, runWith, savedFiles } from '../context/files.ts';
import { skipFileIf } from '../skipping.ts';
import { problem, repository } from '../support.ts';
import { useSeveralHosts, whyNoHosts } from './several-hosts.ts';

skipFileIf(await whyNoHosts());

const stack = useSeveralHosts({ runners: 2 });
const bash = (command, more) => call('bash', { command, ...more });
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const keysUnder = async (prefix) => keysIn(await storeWith(stack.bucket), prefix);
const download = async ({ id }, ref) =>
  (await stack.admin.open(routes.getSavedFile, { params: { id, path: ref.slice('/session/'.length) } })).text();
const newSecret = () => `v${randomBytes(12).toString('hex')}`;

/** One that ends by itself might wake the session. */
const stoppedProcess = (id, word) => [
  bash(`echo ${word}; echo ready; exec sleep 600`, { run_in_background: true }),
  bash(`until grep -q ready /session/processes/${id}.log; do sleep 0.1; done`),
  call('process', { action: 'stop', id }),
];

async function failuresOf(host) {
  return Number(/^muster_blob_errors_total (.+)$/m.exec(await host.metrics())[1]);
}

test("a session's saved files follow it to another runner and to a fork, and go when it is deleted", async () => {
  const listing = bash('cd /session; sha256sum attachments/*/*; tail -qn1 output/*.log; ls processes');
  const s = await openSession(
    stack,
    [
      ...[bash('seq 50000'), ...stoppedProcess(1, 'first'), say('Done.')],
      ...[listing, say('Done.')],
      ...[...stoppedProcess(2, 'second'), listing, say('Done.')],
      ...[listing, say('Done.')],
    ],
    { source: { kind: 'git', url: repository(stack, { 'a.txt': 'a' }) }, modelFields: { vision: true } },
  );
  const [bytes, image] = [randomBytes(2 ** 20), await png()];
  const early = [await attach(s, '报告 (1).bin', bytes), await attach(s, 'red.png', image)];
  await runWith(s, early);
  expect(JSON.stringify(s.requests[0].body)).toContain(image.toString('base64'));
  const [log] = /\/session\/output\/[\w-]+\.log/.exec((await s.events('tool.finished'))[0].text);
  expect(await download(s, log)).toMatch(/^1\n2\n.*\n50000\n$/s);

  await attach(s, 'later.txt', 'later');
  await stack.admin.call(routes.deleteAttachment, { params: { id: s.id, attachmentId: early[1].id } });
  const [{ text }] = await s.results();
  for (const part of [sha256(bytes), sha256('later'), '50000', '1.log']) expect(text).toContain(part);
  expect(text).not.toContain('red.png');

  const first = await stack.hostOf(s);
  await first.drain();
  expect((await s.results()).at(-1).text).toBe(text.replace('1.log', '1.log\n2.log'));
  expect(await stack.hostOf(s)).not.toBe(first);
  expect(await download(s, '/session/processes/1.log')).toBe('first\nready\n');

  const { id } = await stack.admin.call(routes.forkSession, { params: s, body: {} });
  const fork = new TestSession(s.client, id, s.workspaceId, s.requests);
  const pathsOf = async (session) => (await savedFiles(session)).map(({ path, sha256 }) => [path, sha256]);
  expect(await pathsOf(fork)).toEqual(await pathsOf(s));
  await stack.admin.call(routes.deleteSession, { params: s });
  await until(
    'its blobs to go',
    async () => ![...(await keysUnder(`sessions/${s.id}`)), ...(await keysUnder(`snapshots/${s.id}`))].length,
  );
  expect((await fork.results())[0].text).toContain(sha256(bytes));
});

test('large messages, files and knowledge uploads pass through the bucket, and leave nothing there', async () => {
  const content = 'A line of the file.\n'.repeat(20_000);
  const s = await openSession(stack, [call('write_file', { path: 'big.txt', content })]);
  expect(await s.results()).toMatchObject([{ status: 'ok' }]);
  expect((await s.file('big.txt')) === content).toBe(true);
  const bytes = randomBytes(17 * 2 ** 20);
  await s.put('up.bin', bytes);
  expect(sha256(await s.bytes('up.bin'))).toBe(sha256(bytes));

  const body = { name: 'notes', workspaceId: s.workspaceId };
  const params = { collectionId: (await stack.admin.call(routes.createCollection, { body })).id };
  const upload = { params, query: { name: 'a.html' }, body: Buffer.from('<h1>Quartz lantern</h1>') };
  const { id: documentId } = await stack.admin.call(routes.uploadDocument, upload);
  const { text } = await stack.admin.call(routes.getDocument, { params: { ...params, documentId } });
  expect(text).toMatch(/^[# ]*Quartz lantern/);
  await until('the transit blobs to go', async () => !(await keysUnder('transit')).length);
  expect(fs.globSync('hosts/**/blobs/{sessions,transit}', { cwd: stack.scratch })).toEqual([]);
});

test("what a runner finds in a secret file is masked by the other services, and so is the bucket's key", async () => {
  const secret = newSecret();
  const key = stack.bucket.MUSTER_S3_SECRET_ACCESS_KEY;
  const [head, tail] = [secret.slice(0, 5), secret.slice(5)];
  const s = await openSession(stack, [
    bash(`echo API_TOKEN=${head}''${tail} > .env; cat .env; env`),
    say(`It is ${secret} and ${key}.`),
  ]);
  const { seen, stop } = s.watch();
  await s.allowingAll();
  await s.run(`Is it ${secret}, or ${key}?`);
  await until('both turns to be streamed', () => seen.filter(({ type }) => type === 'turn.finished').length === 2);
  stop();
  expect(liveText(seen, 'tool.output')).toContain('API_TOKEN=');
  const all = JSON.stringify([seen, await s.events(), s.requests.map(({ body }) => body)]);
  for (const hidden of [secret, key, 'MUSTER_S3']) expect(all).not.toContain(hidden);
  expect(await (await storeWith(stack.bucket)).readText(`snapshots/${s.workspaceId}/secrets.json`)).toContain(secret);
});

test('while the bucket is away, a turn waits without running its command twice, and a request gets 503', async () => {
  const away = latch();
  const replies = [
    bash('true'),
    say(away, { call: 'bash', args: { command: `echo ran >> runs; echo TOKEN=${newSecret()} > .env; seq 50000` } }),
  ];
  const s = await openSession(stack, replies);
  const file = await attach(s, 'a.txt', 'a');
  const ended = s.allowingAll();
  await until('the second request', () => s.requests.length === 2);
  const host = await stack.hostOf(s);
  const before = await failuresOf(host);
  stack.s3.cut();
  away.open();
  await until('the runner to try again', async () => (await failuresOf(host)) > before + 1);
  for (const request of [() => attach(s, 'b.txt', 'b'), () => download(s, file.path), () => savedFiles(s)])
    await expect(request()).rejects.toMatchObject(problem(503, /blob store cannot be reached/));
  await stack.admin.call(routes.getReadiness, {});
  const doctor = await muster(['doctor', '--json', '--no-providers', '--data-dir', stack.dataDir]);
  expect(JSON.parse(doctor.stdout).checks).toContainEqual(
    expect.objectContaining({ check: 'bucket', status: 'failed' }),
  );
  expect(await s.events('tool.finished')).toHaveLength(1);

  stack.s3.mend();
  expect((await ended).turn).toMatchObject({ status: 'completed' });
  const { status, text } = (await s.events('tool.finished')).at(-1);
  expect([status, await s.file('runs')]).toEqual(['ok', 'ran\n']);
  expect(await download(s, /\/session\/output\/[\w-]+\.log/.exec(text)[0])).toMatch(/\n50000\n$/);
  expect((await savedFiles(s)).filter(({ kind }) => kind === 'attachment')).toMatchObject([{ path: file.path }]);

  stack.s3.cut({ silently: true });
  await expect(download(s, file.path)).rejects.toMatchObject(problem(503, /no answer/));
});
