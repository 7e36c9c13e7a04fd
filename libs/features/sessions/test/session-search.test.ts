import { deleteMember } from '@muster/db';
import { deleteSession } from '@muster/features/workspaces/queries';
import { useDatabase } from '@muster/testkit/database';
import { indexSessions } from '../queries/search-index.ts';
import { searchSessions } from '../queries/session-search.ts';

const database = useDatabase();
const asLogged = (event) => event;
const search = (user, query, shown = asLogged) =>
  searchSessions(database.as('gateway'), user, { limit: 9, ...query }, async () => shown);
const found = async (user, q) => (await search(user, { q })).items.map(({ id }) => id).sort();
const index = () => indexSessions(database.as('scheduler'));

async function indexAll() {
  await database.query("update sessions set active_at = now() - interval '1 hour'");
  while (await index());
}

/** A session with a turn for each text. */
async function sessionWith(texts, fields) {
  const session = await database.addSession({ title: 'Notes', ...fields });
  const turns = [];
  for (const text of texts) turns.push(await database.queueTurn(session, { text }));
  const place = { userId: session.userId, workspaceId: session.workspaceId };
  return { ...session, turns, place, author: await database.userOf(session.userId) };
}

/** Repeats a session's first event until its log has that many. */
const lengthen = ({ id }, count) =>
  database.query(
    `with s as (update sessions set last_seq = $2 where id = $1)
     insert into events select session_id, n, version, type, payload from events, generate_series(2, $2) n where session_id = $1`,
    [id, count],
  );

describe.each([
  ['before it is indexed', async () => {}],
  ['in the index', indexAll],
])('%s', (_, settle) => {
  test('a search finds only the sessions that its user may see', async () => {
    const secret = await sessionWith(['First line\nthe Quince plan']);
    const { author, workspaceId } = secret;
    const shared = await sessionWith(['First line\nthe Quince plan'], { ...secret.place, visibility: 'workspace' });
    await settle();
    expect(await found(author, 'quince')).toEqual([secret.id, shared.id].sort());
    expect(await found(await database.addMember(workspaceId, 'viewer'), 'quince')).toEqual([shared.id]);
    expect(await found(await database.addUser('admin'), 'quince')).toEqual([shared.id]);
    expect(await found(await database.addUser(), 'quince')).toEqual([]);
    await deleteMember(database.db, workspaceId, author.id);
    expect(await found(author, 'quince')).toEqual([]);
  });

  test('it finds parts of words, phrases, Chinese, commands and names of attachments, and nothing else', async () => {
    const s = await sessionWith([
      'Title\nice costs $5 (or "more")\0 \ud800 in getUserById',
      '请检查数据库迁移 Éclair 🍋',
    ]);
    await database.queueTurn(s, { attachments: [{ name: 'Q3 report.pdf', text: 'confidential' }] });
    const call = (args) => ({ id: 'c', name: 'bash', arguments: args });
    const payloads = [
      { type: 'model.finished', text: '', reasoning: 'pondering', toolCalls: [call({ command: 'git rebase -i' })] },
      { type: 'program.waiting', calls: [call({ command: 'make docs' }), call({ command: 7, content: 'written' })] },
      { type: 'tool.finished', text: 'printed' },
    ];
    for (const [at, payload] of payloads.entries())
      await database.query('insert into events values ($1, $2, 1, $3, $4)', [
        s.id,
        4 + at,
        payload.type,
        JSON.stringify(payload),
      ]);
    await database.query('update sessions set last_seq = 6');
    await settle();
    const there = ['$5', '(or', '"more")', 'userby', '"title ice"', '“ICE  costs”', 'notes éCLAIR', '库', '库迁', '🍋'];
    for (const q of [...there, 'costs 迁移', '"q3 report.pdf"', '"rebase -i"', '"make docs"'])
      expect([q, await found(s.author, q)]).toEqual([q, [s.id]]);
    expect((await search(s.author, { q: 'rebase' })).items).toMatchObject([{ match: { seq: 4, callId: 'c' } }]);
    const absent = ['nice', 'c.sts', 'zq', '"costs ice"', '移迁', 'costs absent'];
    for (const q of [...absent, '""', 'whenBusy', 'confidential', 'pondering', 'written', 'printed'])
      expect([q, await found(s.author, q)]).toEqual([q, []]);
  });

  test('the match is the first message that has all the words, or else one of them', async () => {
    const s = await sessionWith(['a pear', 'a plum', 'a plum and a pear', 'a fig']);
    await settle();
    const matchOf = async (q) => (await search(s.author, { q })).items.map(({ excerpt, match }) => [excerpt, match]);
    expect(await matchOf('pear plum')).toEqual([['a plum and a pear', { turnId: s.turns[2], seq: 3 }]]);
    expect(await matchOf('notes fig pear')).toEqual([['a fig', { turnId: s.turns[3], seq: 4 }]]);
    expect(await matchOf('notes')).toEqual([[undefined, undefined]]);
  });

  test('what is masked shows in no result and in no cursor', async () => {
    const oldest = await sessionWith(['key hunter2', 'a hunter']);
    const add = (text) => sessionWith([text], oldest.place);
    const [, newer] = [await add('key hunter2'), await add('hunter 2'), await add('key hunter2')];
    await settle();
    const masked = (event) => ({ ...event, text: event.text.replace('hunter2', '[secret]') });
    const page = (query) => search(oldest.author, { limit: 1, ...query }, masked);
    expect(await page({ q: 'hunter2' })).toEqual({ items: [], nextCursor: null });
    expect((await page({ q: 'key' })).items).toMatchObject([{ excerpt: 'key [secret]' }]);
    const first = await page({ q: 'hunter' });
    expect(first.items).toMatchObject([{ id: newer.id }]);
    expect(await page({ q: 'hunter', cursor: first.nextCursor })).toMatchObject({
      items: [{ id: oldest.id, excerpt: 'a hunter' }],
      nextCursor: null,
    });
  });
});

test('a long log is indexed while it is in use, a short one once it rests, and both are then found by the index', async () => {
  const long = await sessionWith(['a common word']);
  await lengthen(long, 3500);
  const short = await sessionWith(['not so common'], long.place);
  const other = await sessionWith(['nothing'], long.place);
  while (await index());
  const progress = () => database.query('select session_id as id, seq from indexed_sessions order by seq desc, id');
  expect((await progress()).map(({ id }) => id)).toEqual([long.id]);
  await indexAll();
  expect((await progress()).map(({ seq }) => seq)).toEqual([3500, 1, 1]);
  await database.queueTurn(other, { text: 'said just now' });
  expect(await found(long.author, 'common')).toEqual([long.id, short.id].sort());
  expect(await found(long.author, 'nothing now')).toEqual([other.id]);
  await database.query('delete from indexed_messages');
  expect(await found(long.author, 'common')).toEqual([]);
});

test('large and damaged events hold up no others, and a deleted session leaves no text', async () => {
  const s = await sessionWith([...Array(10).fill('x'.repeat(999_000)), 'damaged', 'the last']);
  await database.query("update events set payload = 'damaged' where seq = 11");
  await indexAll();
  expect(await database.query('select count(*)::int from indexed_messages')).toEqual([{ count: 11 }]);
  expect(await found(s.author, '"the last"')).toEqual([s.id]);
  for (const turn of s.turns) await database.endTurn(s.id, turn);
  await deleteSession(database.as('gateway'), s.id);
  expect(await database.query('select seq from indexed_messages union select seq from indexed_sessions')).toEqual([]);
});
