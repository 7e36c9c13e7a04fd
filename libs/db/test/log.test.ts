import { randomUUID } from 'node:crypto';
import { stamp } from '@muster/contracts';
import { useDatabase } from '@muster/testkit/database';
import { readLogStart } from '../src/log/checkpoints.ts';
import { abandon, claimDue, claimSession, readClaimed } from '../src/log/claims.ts';
import { readEvents } from '../src/log/events.ts';
import { GroupCommit } from '../src/log/group-commit.ts';
import { heartbeat, markGone } from '../src/log/heartbeats.ts';
import { appendDecided, appendInput } from '../src/log/inbox.ts';
import { findByToken } from '../src/people/callers.ts';
import { decideApproval, getApproval } from '../src/sessions/approvals.ts';
import { viewSession } from '../src/sessions/sessions.ts';

const database = useDatabase();

async function claimedSession() {
  const session = await database.addSession();
  const turnId = await database.queueTurn(session);
  const claim = await database.claim(session.id);
  const append = (drafts, release) =>
    claim.append(
      drafts.map((draft) => ({ ...draft, turnId })),
      release,
    );
  return { id: session.id, userId: session.userId, turnId, append };
}

/** A worker that has long been heard from, and will count as just heard from. */
async function steadyWorker(seconds) {
  const worker = database.newLease(seconds);
  await database.query("insert into workers values ($1, now() + interval '1 day', now() - interval '1 day')", [
    worker.workerId,
  ]);
  return worker;
}

const started = { type: 'turn.started' };
const calling = () => ({ type: 'model.started', callId: randomUUID(), model: 'p/m', holdUsd: null });
const asking = (about) => ({
  type: 'approval.requested',
  ...about,
  name: 'bash',
  arguments: {},
  judged: { tier: 'exec', targets: [] },
  verdict: { effect: 'ask', rule: 'mode:ask', reason: 'It asks.' },
});
const stamped = (drafts, turnId, afterSeq) =>
  stamp(
    drafts.map((draft) => ({ ...draft, turnId })),
    afterSeq,
    new Date().toISOString(),
  );

describe('a claim', () => {
  test('of a session with a live owner is refused', async () => {
    const { id } = await claimedSession();
    await database.query("update workers set seen_at = now() + interval '1 day'");
    expect(await claimSession(database.db, await steadyWorker(0.001), id)).toEqual([]);
  });

  test('takes over only if Postgres has been up, and has heard from the worker, for a whole lease', async () => {
    const { db } = database;
    const { id } = await claimedSession();
    await database.query("update workers set seen_at = now() - interval '1 day'");
    const [{ up }] = await database.query('select extract(epoch from now() - pg_postmaster_start_time())::float as up');
    const longer = await steadyWorker(up + 3600);
    const shorter = await steadyWorker(up);
    expect(await claimSession(db, longer, id)).toEqual([]);

    await database.query("update workers set seen_at = now() - interval '1 day'");
    await heartbeat(db, shorter);
    expect(await claimSession(db, shorter, id)).toEqual([]);
    expect(await claimSession(db, await steadyWorker(up), id)).toMatchObject([
      { epoch: 2, isTakeover: true, crashCount: 1 },
    ]);
  });

  test('takes over at once from a worker that is marked as gone, unless that has been heard from since', async () => {
    const db = database.as('agent-worker');
    const session = await database.addSession();
    await database.queueTurn(session);
    const [owner, other] = [database.newLease(), database.newLease()];
    expect(await heartbeat(db, owner, 'A')).toMatchObject({ owned: [], hasUnowned: true });
    await claimSession(db, owner, session.id);
    async function missHeartbeat() {
      expect(await heartbeat(db, owner, 'A')).toMatchObject({ owned: [[session.id, 1, 1]], hasUnowned: false });
      await database.query("update workers set seen_at = now() - interval '5 s'");
      expect((await heartbeat(db, other, 'B')).overdue).toEqual([]);
      return (await heartbeat(db, other, 'A')).overdue[0];
    }

    const earlier = await missHeartbeat();
    const later = await missHeartbeat();
    await markGone(db, earlier);
    expect(await claimSession(db, other, session.id)).toEqual([]);
    await markGone(db, later);
    expect(await claimSession(db, owner, session.id)).toEqual([]);
    expect(await heartbeat(db, other, 'A')).toMatchObject({ hasUnowned: true, overdue: [] });
    const [claim] = await claimDue(db, other, 1);
    expect(claim).toMatchObject({ epoch: 2, isTakeover: true, crashCount: 1 });
    expect(claim.silentMs).toBeGreaterThanOrEqual(5000);
  });

  test('goes to one of the workers that sweep at once', async () => {
    const sessions = await Promise.all(Array.from({ length: 12 }, () => database.addSession()));
    for (const session of sessions) await database.queueTurn(session);
    const sweeps = await Promise.all(
      Array.from({ length: 4 }, () => claimDue(database.as('agent-worker'), database.newLease(), 12)),
    );
    expect(
      sweeps
        .flat()
        .map(({ sessionId }) => sessionId)
        .sort(),
    ).toEqual(sessions.map(({ id }) => id).sort());
  });

  test("takes everyone's first session before anyone's second", async () => {
    const first = await database.addSession();
    const second = await database.addSession({ userId: first.userId });
    const others = await database.addSession();
    for (const session of [first, second, others]) await database.queueTurn(session);
    const claims = await claimDue(database.db, database.newLease(), 2);
    expect(claims.map(({ sessionId }) => sessionId).sort()).toEqual([first.id, others.id].sort());
    expect(claims.map(({ prefetched }) => prefetched.log.rows.length)).toEqual([1, 1]);
  });

  test('brings the log and the right of the sender, but not a log that a worker has failed on', async () => {
    const { id, turnId, userId } = await claimedSession();
    const claimAfter = async (epoch, change) => {
      await abandon(database.db, { sessionId: id, epoch }, 0);
      await database.query(change);
      return (await claimSession(database.db, database.newLease(), id))[0].prefetched;
    };
    expect(await claimAfter(1, 'select')).toMatchObject({ log: { rows: [{ seq: 1 }] }, allowed: { turnId, userId } });
    expect((await claimAfter(2, 'update sessions set strikes = 1')).log).toBeUndefined();
    expect((await claimAfter(3, "update memberships set role = 'viewer'")).allowed).toBeUndefined();
  });
});

describe('an append', () => {
  test('of a worker whose session was taken over writes nothing, anywhere', async () => {
    const { db } = database;
    const { id, append } = await claimedSession();
    await abandon(db, { sessionId: id, epoch: 1 }, 0);
    await database.claim(id);
    expect(await append([started, calling()])).toBe(false);
    expect(await database.query('select status from turns')).toEqual([{ status: 'queued' }]);
    expect(await database.query('select from model_calls')).toEqual([]);
    expect(await readClaimed(db, { sessionId: id, epoch: 1 }, 1)).toEqual({ events: [], owned: false });
  });

  test('that parks a session lets no input slip past', async () => {
    const { id, turnId, userId, append } = await claimedSession();
    await appendInput(database.db, id, { type: 'turn.steered', turnId, userId, text: 'wait', intent: {} });
    expect(await append([], { wakeAt: null })).toBe(false);
    expect((await readClaimed(database.db, { sessionId: id, epoch: 1 }, 1)).owned).toBe(true);
  });

  test('is not held up by a locked or a faulty one that goes out with it', async () => {
    const [first, locked, faulty, fine] = await Promise.all(Array.from({ length: 4 }, claimedSession));
    const commits = new GroupCommit(database.db);
    const append = ({ id, turnId }, draft) =>
      commits.append({ sessionId: id, epoch: 1, afterSeq: 1, events: stamped([draft], turnId, 1) });
    await database.db.transaction().execute(async (tx) => {
      await appendDecided(tx, locked.id, () => []);
      const outcomes = await Promise.allSettled([
        append(first, started),
        append(locked, started),
        append(faulty, { ...calling(), holdUsd: 'not a number' }),
        append(fine, started),
      ]);
      expect(outcomes.map(({ status, value }) => value ?? status)).toEqual([
        'stored',
        'conflict',
        'rejected',
        'stored',
      ]);
    });
    expect(await append(locked, started)).toBe('stored');
  });

  test('of inputs that arrive at once leaves no gap and loses none', async () => {
    const session = await database.addSession();
    const turnIds = await Promise.all(Array.from({ length: 20 }, () => database.queueTurn(session)));
    const { events } = await readEvents(database.db, session.id, 0, 100);
    expect(events.map(({ seq }) => seq)).toEqual(turnIds.map((_, at) => at + 1));
    expect(events.map(({ turnId }) => turnId).sort()).toEqual(turnIds.sort());
  });

  test('keeps NUL bytes, lone surrogates, tabs and line ends, from either writer', async () => {
    const text = 'a\0b\ud800c\t\n\\u0000';
    const session = await database.addSession();
    const turnId = await database.queueTurn(session, { text });
    await (await database.claim(session.id)).append([{ type: 'notice', turnId, text }]);
    expect((await readEvents(database.db, session.id, 0, 9)).events).toMatchObject([{ text }, { text }]);
  });

  test('gives a model call one row of the ledger, which is settled once', async () => {
    const { userId, append } = await claimedSession();
    const call = calling();
    const finished = { type: 'model.finished', callId: call.callId, finish: 'stop', estimated: false };
    await append([started, call]);
    expect(await database.query('select user_id, outcome from model_calls')).toEqual([{ userId, outcome: null }]);
    for (const costUsd of ['0.25', '9']) await append([{ ...finished, costUsd }]);
    expect(await database.query('select outcome, cost_usd from model_calls')).toEqual([
      { outcome: 'ok', costUsd: '0.25' },
    ]);
  });
});

describe('an approval', () => {
  const about = { approvalId: randomUUID(), callId: randomUUID() };

  test('that expires in the append that asks it is not left pending', async () => {
    const { append } = await claimedSession();
    expect(await append([started, asking(about), { type: 'approval.decided', ...about, decision: 'expired' }])).toBe(
      true,
    );
    expect(await database.query('select status, decision_seq from approvals')).toEqual([
      { status: 'expired', decisionSeq: 4 },
    ]);
  });

  test('that two people decide at once takes one decision', async () => {
    const { id, turnId, userId, append } = await claimedSession();
    await append([started, asking(about)], { wakeAt: null });
    const decide = (decision) =>
      decideApproval(database.as('gateway'), id, { type: 'approval.decided', ...about, turnId, userId, decision });
    const taken = (await Promise.all([decide('allow'), decide('deny')])).flat();
    expect(taken).toHaveLength(1);
    expect((await getApproval(database.db, about.approvalId)).status).toBe(
      { allow: 'allowed', deny: 'denied' }[taken[0].event.decision],
    );
    expect(await claimSession(database.db, database.newLease(), id)).toHaveLength(1);
  });
});

describe('a prepared statement', () => {
  test('that failed can be run again', async () => {
    const { id } = await claimedSession();
    await expect(readEvents(database.db, 'no id', 0, 1)).rejects.toMatchObject({ code: '22P02' });
    expect((await readEvents(database.db, id, 0, 1)).events).toMatchObject([{ type: 'turn.queued' }]);
  });

  test('has a plan that goes by keys, though it was made while the tables were small', async () => {
    // Of a table with one row, the planner would rather read the whole index.
    for (let count = 0; count < 10; count++) await claimedSession();
    const { id, turnId, userId, append } = await claimedSession();
    const call = calling();
    const tool = { callId: 'c', name: 't', judged: {}, verdict: { effect: 'allow' } };
    await append([started, call, { type: 'tool.started', ...tool }]);
    await database.query('vacuum analyze');
    const drafts = [
      { type: 'model.finished', callId: call.callId, finish: 'stop', estimated: false },
      { type: 'tool.finished', callId: 'c', status: 'ok' },
      { type: 'tool.started', ...tool, callId: 'd' },
      { type: 'approval.decided', approvalId: randomUUID(), decision: 'expired' },
      calling(),
    ];
    const own = database.connect();
    expect(
      await new GroupCommit(own).append({ sessionId: id, epoch: 1, afterSeq: 4, events: stamped(drafts, turnId, 4) }),
    ).toBe('stored');
    await claimSession(own, database.newLease(), id);
    await readClaimed(own, { sessionId: id, epoch: 1 }, 0);
    await readEvents(own, id, 0, 1);
    await readLogStart(own, id, 'version');
    for (const kind of ['session', 'turn', 'approval']) {
      await findByToken(own, 'none', { kind, id });
      await viewSession(own, { kind, id }, userId);
    }

    const client = await own.preparing.connect();
    const { rows } = await client.query(
      'select name, cardinality(parameter_types) as count from pg_prepared_statements',
    );
    const scansIn = (node) => [node, ...(node.Plans ?? []).flatMap(scansIn)];
    const unkeyed = [];
    for (const { name, count } of rows) {
      const explained = await client.query(`explain (format json) execute ${name}(${Array(count).fill('null')})`);
      for (const node of scansIn(explained.rows[0]['QUERY PLAN'][0].Plan))
        if (/Scan/.test(node['Node Type']) && node['Relation Name'] && !node['Index Cond'])
          unkeyed.push(`${name}: ${node['Node Type']} of ${node['Relation Name']}`);
    }
    client.release();
    // That scan asks whether there is any budget, and ends at the first.
    expect([rows.length, unkeyed]).toEqual([12, [expect.stringMatching(/Index Only Scan of budgets$/)]]);
  });
});
