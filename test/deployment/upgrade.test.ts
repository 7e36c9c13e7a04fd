import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import {
  call,
  freePort,
  muster,
  START_MS,
  Stack,
  say,
  startSeaweed,
  TestSession,
  until,
  whyNoSeaweed,
} from '@muster/testkit';
import { byMessage } from '../agents/support.ts';
import { skipFileIf } from '../skipping.ts';
import { changesOf, fallIdle, fork, obedient, patchOf, sh, undo } from '../snapshots/support.ts';
import { expectNotStored, query, repository, userTexts } from '../support.ts';

const RELEASE = 'b3f57b6';
const EARLIER = process.env.UPGRADE_FROM ?? RELEASE;
const hasRelease = spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`]).status === 0;
skipFileIf(EARLIER === RELEASE && !hasRelease && `this clone's history lacks the last release, ${RELEASE}`);

test(
  'a data folder of the last release opens whole with its undo history, its attachments no longer expire, its waiting turn goes on, and its backup restores to a folder and to a bucket',
  async () => {
    const stack = new Stack({ ownServers: true });
    const earlier = stack.folder();
    // Today's client would ask more of the answers than an earlier server gives.
    async function api(path, body) {
      const response = await fetch(`${stack.url}/v1/${path}`, {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${stack.token}` },
        body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
      });
      expect([path, response.ok || (await response.text())]).toEqual([path, true]);
      return response.json();
    }
    let launcher;
    let seaweed;
    try {
      execFileSync('tar', ['-x', '-C', earlier], {
        input: execFileSync('git', ['archive', EARLIER], { maxBuffer: 2 ** 28 }),
      });
      execFileSync(process.execPath, ['scripts/run.js'], { cwd: earlier, stdio: 'ignore' });
      stack.port = await freePort();
      await stack.model.start();
      const args = [join(earlier, 'bin/muster.js'), 'up', '--port', String(stack.port), '--data-dir', stack.dataDir];
      launcher = spawn(process.execPath, args, {
        env: { PATH: process.env.PATH, MUSTER_ADMIN_TOKEN: stack.token },
        stdio: 'ignore',
      });
      await stack.ready();

      const script = [
        call('write_file', { path: '图.txt', content: 'kept' }),
        say('Written \0.'),
        call('bash', { command: 'cat 图.txt' }),
        say('Read.'),
      ];
      const { baseUrl, requests } = stack.model.add(script);
      await api('providers', {
        id: 'p',
        dialect: 'openai-chat',
        baseUrl,
        apiKey: 'a-sealed-key',
        models: [{ id: 'm', prices: { input: '1', output: '2' } }],
      });
      const { id: workspaceId } = await api('workspaces', { name: 'old', defaultModel: 'p/m' });
      const { id } = await api('sessions', { workspaceId });
      await api('budgets', { workspaceId, period: 'total', limitUsd: '5' });
      const schedule = await api('schedules', {
        name: 'Nightly',
        workspaceId,
        prompt: 'Go.',
        tools: ['write_file'],
        everySeconds: 86_400,
      });
      await api(`schedules/${schedule.id}/runs`, {});
      const attachment = await api(`sessions/${id}/attachments?name=spec.txt`, Buffer.from('The spec.'));
      await api(`sessions/${id}/turns`, { text: 'Write it.', attachments: [attachment.id] });
      const turn = await api(`sessions/${id}/turns`, { text: 'Read it.' });
      await until('the approval', async () => (await api(`turns/${turn.id}`)).status === 'waiting');
      await until('the run', async () => (await api(`schedules/${schedule.id}/runs`)).items[0].status !== 'running');

      const url = repository(stack, { a: '1\n', gone: 'x\n', '.gitignore': 'data\n' });
      await api('providers', {
        id: 'o',
        dialect: 'openai-chat',
        baseUrl: stack.model.add(obedient).baseUrl,
        models: [{ id: 'm' }],
      });
      const cloned = await api('workspaces', { name: 'cloned', defaultModel: 'o/m', source: { kind: 'git', url } });
      const clone = new TestSession(stack.admin, (await api('sessions', { workspaceId: cloned.id, mode: 'auto' })).id);
      const edits = [];
      for (const command of [
        'echo 2 >> a; git commit -qam two; mkdir data; echo mine > data/notes; echo rc > ~/.rc',
        'echo 3 >> a; rm gone; printf "\\0" > image; git commit -qam three',
        'echo undone > b',
      ]) {
        edits.push(await api(`sessions/${clone.id}/turns`, { text: `$ ${command}` }));
        await until('the edit', async () => (await api(`turns/${edits.at(-1).id}`)).status === 'completed');
      }
      await api(`turns/${edits[2].id}/undo`, {});

      // One waits before its review, and one after a review in prose has sent it back.
      const waiting = call('bash', { command: 'touch x' });
      const staged = byMessage(
        [/^You are the implementer.*Early/s, waiting],
        [/^You are the reviewer.*Early/s, call('give_verdict', { verdict: 'approve' })],
        [/^You are the reviewer/, say('VERDICT: SEND BACK')],
        [/^The work was sent back/, waiting],
      );
      await api('providers', {
        id: 's',
        dialect: 'openai-chat',
        baseUrl: stack.model.add(staged).baseUrl,
        models: [{ id: 'm' }],
      });
      const piped = await api('workspaces', { name: 'piped', defaultModel: 's/m' });
      const pipelines = await Array.fromAsync(['Early', 'Late'], async (text) => {
        const session = new TestSession(stack.admin, (await api('sessions', { workspaceId: piped.id })).id);
        const turn = await api(`sessions/${session.id}/turns`, { text, pipeline: ['implementer', 'reviewer'] });
        await until('its request', async () => (await api(`approvals?sessionId=${session.id}`)).items.length);
        return { session, turn };
      });
      await api('memories', { scope: 'workspace', workspaceId: piped.id, text: 'Always rotate all keys' });

      const inEmpty = await api('workspaces', { name: 'empty', defaultModel: 'o/m' });
      const deleted = await api('sessions', { workspaceId: inEmpty.id, mode: 'auto' });
      const noted = await api(`sessions/${deleted.id}/turns`, { text: '$ echo rc > ~/.rc # hush-command' });
      await until('the note', async () => (await api(`turns/${noted.id}`)).status === 'completed');
      await api('rules', { sessionId: deleted.id, effect: 'deny', command: 'hush-rule' });
      const skill = await api('skills', { personal: true, markdown: '---\nname: a\ndescription: b\n---\nhush-skill' });
      await stack.admin.call(routes.deleteSkill, { params: { skillId: skill.id } });
      await stack.admin.call(routes.deleteSession, { params: deleted });

      // Its week is over, and the hourly job that would remove its file has not come yet.
      const past = new Date(Date.now() - 1000).toISOString();
      const { databaseUrl } = stack.run;
      await query(databaseUrl, 'update attachments set expires_at = $1', [past]);
      await query(databaseUrl, 'update events set payload = replace(payload, $1, $2)', [attachment.expiresAt, past]);

      const { id: userId } = await api('users', { name: 'Ada', role: 'member' });
      await api(`users/${userId}/tokens`, { name: 'never expires' });
      await query(databaseUrl, "insert into identities values ('https://id.example', 'ada', $1)", [userId]);
      await query(databaseUrl, 'insert into sso (config) values ($1)', [{ name: 'Acme' }]);

      const lists = [
        'workspaces',
        'sessions',
        `sessions/${id}/events`,
        `sessions/${id}/turns`,
        'usage/model-calls',
        'budgets',
        'schedules',
        `schedules/${schedule.id}/runs`,
        `users/${userId}/tokens`,
      ];
      const readAll = () => Promise.all(lists.map(async (path) => (await api(path)).items));
      const before = await readAll();
      const backup = join(stack.scratch, 'backup.tar.gz');
      execFileSync(process.execPath, [args[0], 'backup', backup, '--data-dir', stack.dataDir], {
        env: { PATH: process.env.PATH },
      });
      await once(launcher.kill() && launcher, 'exit');
      // That release has not recorded which key is the database's.
      stack.options.env = { MUSTER_SECRET_KEY: 'another key'.repeat(4) };
      await expect(stack.start()).rejects.toThrow(/not the one that this database was sealed with/);
      stack.options.env = {};
      await stack.start();
      expect(before.map(({ length }) => length)).not.toContain(0);
      expect(await readAll()).toMatchObject(before);
      const deadlines = 'select user_id, extract(day from due_at - set_at)::int as days from sso_deadlines';
      expect(await query(stack.run.databaseUrl, deadlines)).toEqual([{ user_id: userId, days: 30 }]);
      expect(await query(stack.run.databaseUrl, 'select name from tokens where is_operators')).toHaveLength(2);

      await expectNotStored(stack, 'hush-');
      const next = new TestSession(stack.admin, (await api('sessions', { workspaceId: inEmpty.id, mode: 'auto' })).id);
      expect((await sh(next, 'cat ~/.rc')).output).toBe('rc');

      const s = new TestSession(stack.admin, id, workspaceId, requests);
      await s.decide('allow');
      expect([(await s.ended(turn)).text, (await s.events('tool.finished')).at(-1).text]).toEqual([
        'Read.',
        'kept\n[exit code 0]',
      ]);
      expect(requests.at(-1).headers.authorization).toBe('Bearer a-sealed-key');
      expect(userTexts(requests.at(-1)).join()).toContain('The spec.');
      expect(await s.events('attachments.withdrawn')).toEqual([]);
      expect((await api(`sessions/${id}/attachments`)).items).toEqual([{ ...attachment, expiresAt: null }]);
      await api(`sessions/${id}/attachments/${attachment.id}/keep`, {});
      expect(await s.file('spec.txt')).toBe('The spec.');
      await stack.admin.call(routes.undoTurn, { params: before[3][0], body: {} });
      expect(await s.file('图.txt')).toBeNull();

      for (const { session } of pipelines) await session.decide('allow');
      expect(await Promise.all(pipelines.map(({ session, turn }) => session.ended(turn)))).toMatchObject([
        { status: 'completed' },
        { status: 'failed', text: expect.stringContaining('another version') },
      ]);
      await pipelines[0].session.run('Remember: rotate the key\nRemember: always rotate all keys');
      expect(await pipelines[0].session.events('memory.skipped')).toMatchObject([{ text: 'always rotate all keys' }]);

      expect(await changesOf(clone, edits[2])).toMatchObject([{ path: 'b', undone: true }]);
      expect(`${await patchOf(clone)}`.match(/^diff --git \S+/gm)).toEqual(
        ['a', 'gone', 'image'].map((path) => `diff --git a/${path}`),
      );
      const forked = await fork(clone, edits[0]);
      expect((await sh(forked, 'git log --format=%s; git status -s; cat a gone data/notes')).output).toBe(
        'two\nfirst\n1\n2\nx\nmine',
      );
      await fallIdle(stack, clone);
      await stack.admin.call(routes.redoTurn, { params: edits[2], body: {} });
      await undo(clone, edits[1]);
      expect(
        (await sh(clone, 'git fsck --no-dangling; git log --format=%s; ls; cat a b data/notes ~/.rc')).output,
      ).toBe('three\ntwo\nfirst\na\nb\ndata\ngone\n1\n2\nundone\nmine\nrc');

      await stack.stop();
      stack.dataDir = join(stack.scratch, 'restored');
      for (const command of [['restore', backup], ['rotate-key']])
        expect(await muster([...command, '--data-dir', stack.dataDir])).toMatchObject({ code: 0, stderr: '' });
      await stack.start();
      expect([(await s.ended(turn)).status, await s.file('图.txt')]).toEqual(['cancelled', 'kept']);
      requests.length = 0;
      await s.send();
      expect((await until('a request', () => requests[0])).headers.authorization).toBe('Bearer a-sealed-key');
      expect((await sh(clone, 'cat a data/notes')).output).toBe('1\n2\n3\nmine');

      // Its files and their history are in no snapshot yet, and no disk that has them is left.
      if (await whyNoSeaweed()) return;
      await stack.stop();
      seaweed = await startSeaweed();
      const env = seaweed.settings();
      expect(await muster(['restore', backup, '--force', '--data-dir', stack.dataDir], { env })).toMatchObject({
        code: 0,
        stderr: '',
      });
      fs.rmSync(join(stack.dataDir, 'copies'), { recursive: true });
      stack.options.env = env;
      await stack.start();
      await undo(clone, edits[1]);
      expect((await sh(clone, 'cat a gone data/notes ~/.rc')).output).toBe('1\n2\nx\nmine\nrc');
    } finally {
      launcher?.kill();
      await seaweed?.close();
      await stack.close();
    }
  },
  START_MS,
);
