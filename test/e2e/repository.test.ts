import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

function checkImports(files) {
  const root = fs.mkdtempSync(join(tmpdir(), 'muster-imports-'));
  for (const [file, specifier] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, file)), { recursive: true });
    fs.writeFileSync(
      join(root, file),
      specifier.includes("'") ? specifier : `import {\n  a,\n} from '${specifier}';\n`,
    );
  }
  const { status, stdout } = spawnSync(process.execPath, ['scripts/check-imports.js', root], { encoding: 'utf8' });
  fs.rmSync(root, { recursive: true });
  return [status, stdout];
}

test.each([
  ['libs/core/src/a.ts', '@muster/contracts', null],
  ['libs/core/src/a.ts', '@muster/db', /does not point downwards/],
  ['libs/core/src/a.ts', '@muster/features/memory/rules', /does not point downwards/],
  ['libs/policy/src/a.ts', 'node:fs', /could do I\/O/],
  ['libs/features/memory/loop/a.ts', '@muster/db', /could do I\/O/],
  ['libs/features/memory/worker/a.ts', '@muster/features/search/queries', null],
  ['libs/features/sessions/gateway/a.ts', '@muster/features/memory/queries', /must stay removable/],
  ['libs/features/previews/gateway/a.ts', '@muster/features/search/queries', /must stay removable/],
  ['libs/features/memory/worker/a.ts', '../../search/queries/a.ts', /out of its feature/],
  ['libs/features/memory/worker/a.ts', '../gateway/a.ts', /is not for worker/],
  ['libs/features/memory/runner/a.ts', '../queries/a.ts', /is not for runner/],
  ['libs/db/src/a.ts', '@nestjs/common', /belongs in controllers/],
  ['apps/gateway/src/a.ts', '@muster/ledger', /does not point downwards/],
  ['apps/gateway/src/a.ts', '@muster/features/memory/worker', /is not for gateway/],
  ['apps/gateway/src/a.ts', '../../ledger/src/main.ts', /out of its package/],
  ['apps/console/src/a.tsx', '@muster/policy', /not part of the public API/],
  ['apps/tool-runner/src/a.ts', '@muster/db', /is not for runner/],
  ['apps/tool-runner/src/a.ts', '@muster/service-kit/database', /is not for runner/],
])('the import check on %s importing %s', (file, specifier, fault) => {
  expect(checkImports({ [file]: specifier })).toEqual(
    fault ? [1, expect.stringMatching(fault)] : [0, expect.stringMatching(/in 1 files/)],
  );
});

test('the import check finds a cycle through entry points', () => {
  const files = {
    'libs/features/sessions/queries/index.ts': './one.ts',
    'libs/features/sessions/queries/one.ts': '@muster/features/people/queries',
    'libs/features/people/queries/index.ts': '@muster/features/sessions/queries',
  };
  expect(checkImports(files)).toEqual([1, expect.stringMatching(/A cycle: .*one\.ts/)]);
});

test("the import check finds a removable feature's event in another feature", () => {
  const files = {
    'libs/features/memory/contract/events.ts': "loggedEvent('memory.recalled', {});",
    'libs/features/sessions/rules/a.ts': "type === 'memory.recalled';",
  };
  expect(checkImports(files)).toEqual([
    1,
    expect.stringMatching(/^libs.features.sessions.*memory.recalled.*removable[^\n]*\n$/),
  ]);
});

test('removing a feature takes those that build on it along, with their lines in the lists', () => {
  const root = fs.mkdtempSync(join(tmpdir(), 'muster-removal-'));
  const lists = ['apps/gateway/src/main.ts', 'libs/api/src/routes.ts', 'libs/transcript/src/transcript.ts'];
  for (const path of [...lists, ...['search', 'memory', 'previews'].map((name) => `libs/features/${name}/contract`)])
    fs.cpSync(path, join(root, path), { recursive: true });
  const remove = (name) =>
    spawnSync(process.execPath, [resolve('scripts/remove-feature.js'), name], { cwd: root, encoding: 'utf8' });

  expect(remove('sessions')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/among: memory, previews, search/),
  });
  expect(remove('search')).toMatchObject({ status: 0, stdout: 'Removed search, memory.\n' });
  expect(fs.readdirSync(join(root, 'libs/features'))).toEqual(['previews']);
  const left = lists.map((path) => fs.readFileSync(join(root, path), 'utf8')).join('');
  fs.rmSync(root, { recursive: true });
  expect(left).not.toMatch(/MemoryModule|memoryRoutes|'memory\./);
  expect(left).toMatch(/PreviewsModule.*previewRoutes.*case 'knowledge\.recalled':\s+return/s);
});

test('every setting that the source reads is in the docs', () => {
  const sources = fs
    .globSync(['{apps,libs}/*/src/**/*.ts', 'libs/features/*/*/**/*.ts'], { exclude: ['**/node_modules', '**/test'] })
    .map((file) => fs.readFileSync(file, 'utf8'));
  const settings = new Set(sources.join('\n').match(/\bMUSTER_[A-Z_]+(?=:| \|\|| ===)/g));
  const docs = fs.readFileSync('docs/reference/configuration.md', 'utf8');
  expect(settings.size).toBeGreaterThan(10);
  expect([...settings].filter((name) => !docs.includes(`\`${name}\``))).toEqual([]);
});
