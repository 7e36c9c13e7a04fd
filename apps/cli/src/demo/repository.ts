import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';

export const BUG = '  return Array(people).fill(share);';
export const FIX = `  const leftOver = totalCents - share * people;
  return Array.from({ length: people }, (_, index) => share + (index < leftOver ? 1 : 0));`;

const FILES = {
  'README.md': '# split-bill\n\nSplits a bill between people, to the cent. Run the tests with `node --test`.\n',
  'package.json': '{\n  "name": "split-bill",\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n',
  'src/split.js': `/** What each person pays, in cents. */
export function split(totalCents, people) {
  const share = Math.floor(totalCents / people);
${BUG}
}
`,
  'test/split.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from '../src/split.js';

test('an even bill is split evenly', () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});

test('no cent is lost', () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333]);
});
`,
};

/** Makes a small git repository with one failing test, unless it is there. */
export function makeSampleRepository(folder: string): void {
  if (fs.existsSync(folder)) return;
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  for (const [path, text] of Object.entries(FILES)) {
    fs.mkdirSync(dirname(join(draft, path)), { recursive: true });
    fs.writeFileSync(join(draft, path), text);
  }
  // Without HOME, the user's own git settings (signing, hooks) stay out of it.
  const options = { cwd: draft, env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' } };
  const settings = ['user.name=Muster', 'user.email=muster@localhost', 'init.defaultBranch=main'].flatMap((s) => [
    '-c',
    s,
  ]);
  for (const args of [
    ['init', '--quiet'],
    ['add', '.'],
    ['commit', '--quiet', '-m', 'Split a bill'],
  ]) {
    execFileSync('git', [...settings, ...args], options);
  }
  fs.renameSync(draft, folder);
}
