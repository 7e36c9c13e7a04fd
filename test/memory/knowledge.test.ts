import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { call, muster, openSession, say, until } from '@muster/testkit';
import { skipIf } from '../skipping.ts';
import { expectNotStored, git, problem, query, repository, useStack } from '../support.ts';
import { useEmbedder } from './embedder.ts';
import { chinesePdfOf, docxOf, pdfOf } from './files.ts';
import { withPgvector } from './pgvector.ts';
import { collectionOf, memberOf, notesFor } from './support.ts';

const { env, obstacle } = await withPgvector();
const stack = useStack({ env, ownServers: true });
const METHOD = env ? 'pgvector' : 'exact';

const sql = (text, values) => query(stack.run.databaseUrl, text, values);
const names = ({ items }) => items.map(({ document }) => document);
const GUIDE =
  '# Guide\n\n## Rollback\n\nRun `revertRelease` from the bastion.\n\n## Alerts\n\nThe pager rings for each release.\n';

describe('a collection', () => {
  test('is searched in rank, in Chinese and by identifier, with the source of each passage', async () => {
    const s = await openSession(stack, [call('search_knowledge', { query: 'revert_release' })]);
    const docs = await collectionOf(s, {
      'guide.md': GUIDE,
      '值班.md': '数据库连接池的上限是二十。',
      other: '数据很多，库存很少。',
    });
    expect(names(await docs.search('数据库的连接池多大'))[0]).toBe('值班.md');
    expect(await docs.search('how do we revert a release?')).toMatchObject({
      method: 'keywords',
      items: [{ heading: 'Guide > Rollback', fromLine: 1, toLine: 5 }, { heading: 'Guide > Alerts' }],
    });
    expect(await docs.search("'; drop table passages; -- & | ! :*")).toMatchObject({ items: [] });
    expect((await s.results())[0].text).toMatch(/^Source: docs\/guide.md, lines 1-5 \(Guide > Rollback\)\n# Guide/);
  });

  test('finds the one passage that has all of some common words', async () => {
    const sections = Array.from(
      { length: 5000 },
      (_, n) => `# ${n}\n${n === 4321 ? 'red green blue' : ['red', 'green', 'blue'][n % 3]}`,
    );
    const docs = await collectionOf(await openSession(stack, []), { many: sections.join('\n') });
    expect((await docs.search('blue red green')).items[0].heading).toBe('4321');
    await stack.admin.call(routes.deleteCollection, docs);
  });

  test('replaces a document of the same name, also when several race, and leaves nothing of what is deleted', async () => {
    const docs = await collectionOf(await openSession(stack, []), { a: 'walrus' });
    const [{ id }, ...others] = await Promise.all(
      ['otter', 'seal', 'otter'].map((text) => docs.add('a', `${text} pool`)),
    );
    expect(others.map((one) => one.id)).toEqual([id, id]);
    expect([names(await docs.search('walrus')), names(await docs.search('pool'))]).toEqual([[], ['a']]);
    await expect(docs.upload('a', Buffer.of(0, 1, 2, 0))).rejects.toMatchObject(problem(400, /binary/));
    expect(names(await docs.search('pool'))).toEqual(['a']);
    await stack.admin.call(routes.deleteDocument, { params: { ...docs.params, documentId: id } });
    expect(await sql('select from shelf_terms where shelf_id = $1', [docs.params.collectionId])).toEqual([]);
    await expectNotStored(stack, ' pool');
  });

  test('takes files as people save them, and says why it takes no other', async () => {
    const docs = await collectionOf(await openSession(stack, []), {});
    const files = {
      'a.pdf': [pdfOf('Cover', 'The walrus sleeps'), 'Page 2'],
      'a.docx': [docxOf('Zoo', 'The walrus eats &amp; drinks'), 'Zoo'],
      'a.html': [Buffer.from('<script>walrus()</script><h2>Pool</h2><p>The <b>walrus</b>\n swims'), 'Pool'],
      'a.txt': [Buffer.from('\ufeff# Bath\r\nThe walrus\r\n', 'utf16le'), 'Bath'],
    };
    for (const [name, [bytes]] of Object.entries(files)) await docs.upload(name, bytes);
    const { items } = await docs.search('walrus');
    expect(Object.fromEntries(items.map(({ document, heading }) => [document, heading]))).toEqual(
      Object.fromEntries(Object.entries(files).map(([name, [, heading]]) => [name, heading])),
    );
    expect(items.map(({ text }) => text)).toEqual(
      expect.arrayContaining(['# Zoo\n\nThe walrus eats & drinks', '## Pool\n\nThe walrus swims']),
    );
    await docs.upload('中文.pdf', chinesePdfOf('连接池'));
    expect(names(await docs.search('连接池'))).toEqual(['中文.pdf']);
    for (const [bytes, why] of [
      [pdfOf(''), /OCR/],
      [Buffer.from('%PDF-1.4 and no more'), /damaged PDF/],
      [docxOf('a', 'b').subarray(0, 60), /damaged/],
      [Buffer.from(' \n'), /no text/],
      [Buffer.from(`<html>${'<font>a<br>'.repeat(20_000)}`), /tags open at once/],
    ])
      await expect(docs.upload('b', bytes)).rejects.toMatchObject(problem(400, why));
    await expect(docs.upload('b', Buffer.from('# a\nb\n'.repeat(10_001)))).rejects.toMatchObject(
      problem(413, /10000 passages/),
    );
  });

  test('is recalled automatically, above its floor and once', async () => {
    const s = await openSession(stack, []);
    const { params } = await collectionOf(s, { 'guide.md': GUIDE });
    expect(await notesFor(s, 'rollback from the bastion')).toBe('');
    await s.client.call(routes.updateCollection, { params, body: { autoRecall: true } });
    expect(await notesFor(s, 'Order pizza, salad and a pager')).toBe('');
    expect(await notesFor(s, 'rollback from the bastion')).toMatch(/Source: docs\/guide.md.*revertRelease(?!.*pager)/s);
    expect(await notesFor(s, 'rollback from the bastion')).toBe('');
  });

  test('is filled by ingest_document, through the gate', async () => {
    const key = `ghp_${'c3D4'.repeat(9)}`;
    const ingest = (args) => call('ingest_document', { collection: 'Notes', ...args });
    const folder = stack.folder({ 'a.md': `heron ${key}`, 'hidden/b.md': 'stork', 'blocked.md': 'stork' });
    fs.symlinkSync('blocked.md', join(folder, 'link.md'));
    const place = await openSession(stack, [], {
      source: { kind: 'folder', path: folder },
      workspace: { hiddenPaths: ['hidden'] },
    });
    await place.rule({ effect: 'deny', path: 'blocked.md' });
    const script = [
      ...['a.md', 'hidden/b.md', 'blocked.md', 'link.md', '../x'].map((path) => ingest({ path })),
      ingest({ name: 'c', text: 'stork', team: true }),
    ];
    const { workspaceId } = place;
    const s = await openSession(stack, script, { workspaceId, client: (await memberOf(stack, place)).client });
    expect((await s.allowingAll()).results.map(({ status }) => status)).toEqual([
      'ok',
      'error',
      'denied',
      'error',
      'denied',
      'error',
    ]);
    const { items } = await s.client.call(routes.searchKnowledge, { query: { workspaceId, q: 'heron stork' } });
    expect(items).toMatchObject([{ collection: 'Notes', document: 'a.md' }]);
    await expectNotStored(stack, key);
    expect(
      await (await openSession(stack, script.slice(0, 1), { workspaceId, mode: 'read_only' })).results(),
    ).toMatchObject([{ status: 'denied' }]);
  });

  test('is filled from a folder and searched with the CLI', async () => {
    const { workspaceId } = await openSession(stack, []);
    const cli = (...args) =>
      muster(['knowledge', ...args, '--workspace', workspaceId], {
        env: { MUSTER_URL: stack.url, MUSTER_TOKEN: stack.token },
      });
    const folder = stack.folder({ 'ops/guide.md': GUIDE, 'empty.txt': '', '.git/x.md': 'x', 'logo.png': 'x' });
    expect(await cli('add', 'handbook', folder)).toEqual({
      code: 1,
      stdout: 'Added ops/guide.md, as 2 passages.\n',
      stderr: 'Not added: empty.txt holds no text.\n',
    });
    expect((await cli('search', 'pager')).stdout).toMatch(/^handbook\/ops\/guide.md, lines 7-9/);
  });
});

describe('search_code', () => {
  const searching =
    (query, more = {}) =>
    (request) =>
      request.messages.at(-1).role === 'tool' ? say('Ok.') : call('search_code', { query, ...more });
  const found = async (s) => (await s.results())[0].text.match(/^\S+(?=:\d+-\d+$)/gm)?.sort() ?? [];

  test('reads each version once, and shows a session only its own files that are not hidden', async () => {
    const files = {
      'a.ts': 'function parseInvoice() {}',
      'b.py': 'def parse_invoice(): pass',
      '.gitignore': 'out',
      'c.md': 'Nothing',
    };
    const source = { kind: 'git', url: repository(stack, files) };
    const s = await openSession(stack, searching('parse invoice'), { source, workspace: { hiddenPaths: ['private'] } });
    const { workspaceId } = s;
    await s.rule({ effect: 'deny', path: 'blocked' });
    for (const path of ['out/x.js', 'private/x.js', 'blocked/x.js', '.env', 'node_modules/x.js'])
      await s.put(path, 'parseInvoice UNSEEN');
    expect(await found(s)).toEqual(['a.ts', 'b.py']);
    await expectNotStored(stack, 'UNSEEN');

    const versions = async () =>
      (
        await sql(
          'select d.id from documents d join shelves s on s.id = shelf_id where s.workspace_id = $1 order by 1',
          [workspaceId],
        )
      ).map(({ id }) => id);
    await until('the whole index', async () => (await versions()).length === 4);
    const before = await versions();
    await s.put('a.ts', 'function other() {}');
    await s.put('c.md', 'Invoices are parsed');
    expect(await found(s)).toEqual(['b.py', 'c.md']);
    expect(await found(await openSession(stack, searching('parse invoice'), { workspaceId }))).toEqual([
      'a.ts',
      'b.py',
    ]);
    await until('both new versions', async () => (await versions()).length === 6);
    expect(await versions()).toEqual([...before, expect.any(String), expect.any(String)]);

    await stack.admin.call(routes.updateWorkspace, {
      params: { id: workspaceId },
      body: { hiddenPaths: ['private', '*.py'] },
    });
    await sql("update documents set updated_at = now() - interval '15 days'");
    expect(await found(s)).toEqual(['c.md']);
    const old = () =>
      sql(
        "select d.id from documents d join shelves s on s.id = shelf_id where s.workspace_id = $1 and d.updated_at < now() - interval '1 day'",
        [workspaceId],
      );
    await until('the versions in use to be noted', async () => (await old()).length === 3);

    // A worker looks for unused versions when it starts, and then every hour.
    stack.signal('agent-worker', 'SIGTERM');
    await until('unused versions to go', async () => (await versions()).length === 3);
    expect(await sql("select id from passages where text like '%def parse_invoice%'")).toEqual([]);
    expect(await found(s)).toEqual(['c.md']);
  });

  test('finds a name at once wherever it is, and the rest of the index is made after the turn', async () => {
    const many = Array.from({ length: 1200 }, (_, n) => [`p${n % 7}/f${n}.ts`, `export const value_${n} = ${n};`]);
    const files = {
      ...Object.fromEntries(many),
      'z/large.ts': `${'const filler = 1;\n'.repeat(20_000)}function settle_debts() {}\n`,
      'z/last.ts': 'function settleDebts() {}',
      'dist/kept.js': 'settleDebts()',
      '.gitignore': 'dist',
    };
    const source = { kind: 'git', url: repository(stack, files) };
    git(source.url, 'add', '--force', 'dist');
    git(source.url, 'commit', '-qm', 'built');
    const s = await openSession(stack, searching('where is settleDebts defined'), { source });
    const { workspaceId } = s;
    expect(await found(s)).toEqual(['dist/kept.js', 'z/large.ts', 'z/last.ts']);
    const indexed = () =>
      sql('select d.id from documents d join shelves s on s.id = shelf_id where s.workspace_id = $1 order by 1', [
        workspaceId,
      ]);
    await until('the whole index', async () => (await indexed()).length === many.length + 3);
    const before = await indexed();

    const inFolder = (path) => openSession(stack, searching('lost_value', { path, limit: 20 }), { workspaceId });
    expect((await found(await inFolder('p3'))).map((path) => path.slice(0, 3))).toEqual(Array(20).fill('p3/'));
    expect(await indexed()).toEqual(before);
    expect((await (await inFolder('P3')).results())[0].text).toBe('P3 does not exist. Did you mean "p3"?');
  });
});

describe('with an embedding model', () => {
  const DOCUMENTS = { near: 'The sedan is blue', far: 'The teapot is blue', worded: 'A teapot has no wheels' };

  test('search is hybrid and billed, and keywords serve while the model is down', async () => {
    const s = await openSession(stack, []);
    const docs = await collectionOf(s, DOCUMENTS);
    await using embedder = await useEmbedder(stack);
    await embedder.caughtUp();
    const hybrid = await docs.search('automobile wheels');
    expect([hybrid.method, names(hybrid).sort()]).toEqual([METHOD, ['near', 'worded']]);

    embedder.refuse = () => 503;
    expect(await docs.search('automobile wheels')).toMatchObject({
      method: 'keywords',
      problem: expect.stringMatching(/503/),
      items: [{ document: 'worded' }],
    });
    await docs.add('late', 'A lorry has wheels');
    expect(names(await docs.search('lorry'))).toEqual(['late']);
    await until('the problem', async () => (await s.client.call(routes.getCollection, docs)).embeddingProblem);
    embedder.refuse = () => undefined;
    await embedder.caughtUp();
    expect(await s.client.call(routes.getCollection, docs)).toMatchObject({
      embedding: 'done',
      embeddingProblem: null,
    });

    const rows = await sql('select kind, workspace_id, cost_usd::float8 from model_calls where provider = $1', [
      embedder.id,
    ]);
    expect(rows).toHaveLength(embedder.requests.length);
    expect(rows).toContainEqual({ kind: 'embedding', workspace_id: s.workspaceId, cost_usd: 0.00003 });
  });

  test('a new model indexes everything again, in batches that its server takes, and past what it refuses', async () => {
    const docs = await collectionOf(await openSession(stack, []), {
      ...DOCUMENTS,
      long: 'word '.repeat(100),
      many: '# a\nb\n'.repeat(20),
    });
    await using first = await useEmbedder(stack);
    await first.caughtUp();
    await using second = await useEmbedder(stack, { dialect: 'ollama' });
    second.refuse = (input) =>
      (input.length > 10 || input.some((text) => text.length > 400 || text.includes('wheels'))) && 400;
    await second.caughtUp();
    expect(
      await sql(
        "select distinct model from embeddings join passages on id = passage_id where text not like '%wheels%'",
      ),
    ).toEqual([{ model: `${second.id}/e` }]);
    expect(names(await docs.search('automobile'))).toEqual(['near']);
  });

  test('a workspace sends it nothing if it does not allow it, or has no budget left', async () => {
    await using embedder = await useEmbedder(stack);
    const [strict, poor] = [await openSession(stack, []), await openSession(stack, [])];
    const { model } = await strict.client.call(routes.getSession, { params: strict });
    await stack.admin.call(routes.updateWorkspace, {
      params: { id: strict.workspaceId },
      body: { allowedModels: [model], defaultModel: model },
    });
    await stack.admin.call(routes.createBudget, {
      body: { workspaceId: poor.workspaceId, period: 'total', limitUsd: '0.000001' },
    });
    for (const [s, why] of [
      [strict, /does not allow/],
      [poor, /budget/],
    ]) {
      const docs = await collectionOf(s, { a: 'WITHHELD' });
      expect(
        await until('the problem', async () => (await s.client.call(routes.getCollection, docs)).embeddingProblem),
      ).toMatch(why);
      expect(names(await docs.search('WITHHELD'))).toEqual(['a']);
      await s.client.call(routes.deleteCollection, docs);
    }
    expect(embedder.requests.join()).not.toContain('WITHHELD');
  });

  skipIf(obstacle, test)(
    "a large collection is searched through pgvector's index, which a restore leaves out",
    async () => {
      // The index is approximate: it follows neighbours, and may never reach a passage that has none.
      const many = Array.from({ length: 2100 }, (_, n) => `# ${n}\ncosine ${(n + 1) / 2400}`).join('\n');
      const docs = await collectionOf(await openSession(stack, []), { many });
      await using embedder = await useEmbedder(stack);
      await embedder.caughtUp();
      const scans = "select from pg_stat_user_indexes where indexrelname = 'embeddings_near_64' and idx_scan > 0";
      await until('the index to be used', async () => {
        expect(Number((await docs.search('automobile')).items[0].heading)).toBeGreaterThan(2000);
        return (await sql(scans)).length;
      });
      const [archive, restored] = [join(stack.scratch, 'backup.tar'), join(stack.scratch, 'restored')];
      expect(await muster(['backup', archive, '--data-dir', stack.dataDir], { env })).toMatchObject({ code: 0 });
      const key = join(stack.dataDir, 'secrets/backup-key');
      expect(await muster(['restore', archive, '--key', key, '--data-dir', restored], { env })).toMatchObject({
        code: 0,
      });
    },
  );
});
