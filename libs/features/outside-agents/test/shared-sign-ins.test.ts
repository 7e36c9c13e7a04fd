import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SharedSignIns } from '../runner/shared-sign-ins.ts';

const scratch = fs.mkdtempSync(join(tmpdir(), 'muster-test-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const access = { id: randomUUID(), userId: randomUUID(), signInKey: 'key' };
const stored = new Map();
const bucket = { put: async (key, text) => stored.set(key, text), readText: async (key) => stored.get(key) };

function runner() {
  const dataDir = fs.mkdtempSync(join(scratch, 'runner-'));
  const at = (path) => join(dataDir, 'copies', 'agents', access.id, access.userId, path);
  return {
    at,
    shared: new SharedSignIns(bucket, dataDir),
    read: (path) => fs.readFileSync(at(path), 'utf8'),
    write(path, text) {
      fs.mkdirSync(dirname(at(path)), { recursive: true });
      fs.writeFileSync(at(path), text);
    },
  };
}

test("a renewed token reaches the other runners, and is not undone by one's change to another file", async () => {
  const [one, other] = [runner(), runner()];
  for (const path of ['.agent/token', 'settings', '.npm/package']) one.write(path, 'first');
  await one.shared.share(access, 0);
  await other.shared.sync(access);
  expect([other.read('.agent/token'), fs.existsSync(other.at('.npm'))]).toEqual(['first', false]);
  expect(Buffer.from([...stored.values()][0], 'base64').toString()).not.toContain('token');

  other.write('.agent/token', 'renewed');
  one.write('settings', 'changed');
  for (const { shared } of [other, one, other]) await shared.sync(access);
  expect([one.read('.agent/token'), other.read('settings')]).toEqual(['renewed', 'changed']);
});

test('a link in the home folder is neither read nor written through', async () => {
  const [one, other] = [runner(), runner()];
  const outside = fs.mkdtempSync(join(scratch, 'outside-'));
  fs.writeFileSync(join(outside, 'token'), 'not theirs');
  one.write('.agent/token', 'theirs');
  await one.shared.share(access, 0);
  fs.rmSync(one.at('.agent'), { recursive: true });
  fs.symlinkSync(outside, one.at('.agent'));
  await Promise.allSettled([one.shared.sync(access)]);
  await other.shared.sync(access);
  expect([other.read('.agent/token'), fs.readFileSync(join(outside, 'token'), 'utf8')]).toEqual([
    'theirs',
    'not theirs',
  ]);
});
