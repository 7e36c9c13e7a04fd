import { randomUUIDv7 } from 'node:crypto';
import { type Notification, type Page, type PageRequest, tryEach } from '@muster/contracts';
import { describeBudget, describeSpending, describeWarning } from '@muster/metering';
import { type RawBuilder, sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import { budgetsToWarnOf, type NamedBudget, noteWarned } from '../ledger/budgets.ts';
import { decodeEvent, type EventRow } from '../log/events.ts';
import { byId, LAST_ID, toPage } from '../paging.ts';
import { IS_UNRESOLVED } from './unresolved.ts';

const KEPT_DAYS = 30;

interface Notice extends Omit<Notification, 'id' | 'createdAt'> {
  /** Each key is told once. */
  key: string;
  /** Conditions on `users` and on `webhooks`. */
  people: RawBuilder<unknown>;
  webhooks: RawBuilder<unknown>;
}

/** One statement, so that no crash leaves a notification without its inboxes and deliveries. */
export async function notify(db: Db, { key, type, text, page, data, people, webhooks }: Notice): Promise<void> {
  await sql`
    with made as (
      insert into notifications (id, key, type, text, page, data)
      values (${randomUUIDv7()}, ${key}, ${type}, ${text}, ${page}, ${JSON.stringify(data)}) on conflict do nothing returning id
    ), sent as (
      insert into deliveries (webhook_id, notification_id) select webhooks.id, made.id from made, webhooks where ${webhooks}
    )
    insert into inbox select users.id, made.id from made, users where removed_at is null and kind = 'person' and (${people})`.execute(
    db,
  );
}

export const isSubscribedTo = (type: string, workspaceId: string | null): RawBuilder<unknown> =>
  sql`(types is null or ${type} = any(types)) and (workspace_id is null or workspace_id = ${workspaceId})`;

export async function notifyOfBudget(
  db: Db,
  type: 'budget.warning' | 'budget.exceeded',
  budget: NamedBudget,
): Promise<void> {
  // Its person is told once, when following stops.
  if (budget.ofRound) return;
  const {
    id: budgetId,
    workspaceId,
    userId,
    scheduleId,
    sessionId,
    period,
    periodStart,
    limitUsd,
    spentUsd,
    createdBy,
  } = budget;
  return notify(db, {
    key: [type, budgetId, periodStart, limitUsd].join(' '),
    type,
    text:
      type === 'budget.warning'
        ? describeWarning(budget)
        : `${describeBudget(budget)} has stopped a turn: ${describeSpending(budget)}.`,
    page: '/settings/budgets',
    data: { budgetId, workspaceId, userId, scheduleId, sessionId, period, limitUsd, spentUsd },
    people: sql`users.id in (${createdBy}, ${userId}, (select user_id from sessions where id = ${sessionId}),
      (select user_id from schedules where id = ${scheduleId})) or (${sessionId}::uuid is null and (role = 'admin'
      or users.id in (select user_id from memberships where workspace_id = ${workspaceId} and role = 'owner')))`,
    webhooks: isSubscribedTo(type, workspaceId),
  });
}

export async function warnOfBudgets(db: Db): Promise<void> {
  await tryEach(await budgetsToWarnOf(db), (budget) =>
    atomically(db, (tx) => notifyOfBudget(tx, 'budget.warning', budget).then(() => noteWarned(tx, budget))),
  );
}

/** For webhooks only: the inbox lists approvals itself. It names the tool, and nothing that was said in the session. */
export async function announceApprovals(db: Db): Promise<void> {
  const { rows: due } = await sql<{ id: string }>`
    select id from approvals where status = 'pending' and announced_at is null and exists (select from webhooks) limit 100`.execute(
    db,
  );
  if (!due.length) return;
  const ids = due.map(({ id }) => id);
  type Row = EventRow &
    Record<'approvalId' | 'sessionId' | 'turnId' | 'workspaceId' | 'userId' | 'workspace' | 'sender', string>;
  const { rows } = await sql<Row>`
    select a.id as approval_id, a.session_id, a.turn_id, s.workspace_id, t.user_id, w.name as workspace, u.name as sender, e.seq, e.version, e.payload
    from approvals a join sessions s on s.id = a.session_id join workspaces w on w.id = s.workspace_id
      join turns t on t.id = a.turn_id join users u on u.id = t.user_id join events e on e.session_id = s.id and e.seq = a.request_seq
    where a.id = any(${ids})`.execute(db);
  const announce = async ({
    approvalId,
    sessionId,
    turnId,
    workspaceId,
    userId,
    workspace,
    sender,
    ...row
  }: Row): Promise<void> => {
    const asked = decodeEvent(row);
    if (asked.type !== 'approval.requested') return;
    await notify(db, {
      key: `approval ${approvalId}`,
      type: 'approval.waiting',
      text: `A turn of ${sender} in ${workspace} waits for ${asked.question ? 'an answer' : `approval to use ${asked.name}`}.`,
      page: asked.needsOtherApprover ? '/inbox' : `/sessions/${sessionId}`,
      data: { approvalId, sessionId, turnId, workspaceId, userId, tool: asked.name },
      people: sql`false`,
      webhooks: isSubscribedTo('approval.waiting', workspaceId),
    });
  };
  await tryEach(ids, async (id) => {
    const row = rows.find(({ approvalId }) => approvalId === id);
    if (row) await announce(row);
    // After a crash before this, the notification's key keeps it from being sent again.
    await sql`update approvals set announced_at = now() where id = ${id}`.execute(db);
  });
}

export const sendTestNotification = (db: Db, webhookId: string): Promise<void> =>
  notify(db, {
    key: `test ${randomUUIDv7()}`,
    type: 'test',
    text: 'This is a test from Muster.',
    page: '/settings/webhooks',
    data: {},
    people: sql`false`,
    webhooks: sql`webhooks.id = ${webhookId}`,
  });

export async function listNotifications(
  db: Db,
  userId: string,
  { limit, cursor = LAST_ID }: PageRequest,
): Promise<Page<Notification>> {
  const rows = await db
    .selectFrom('inbox')
    .innerJoin('notifications', 'id', 'notificationId')
    .select(['id', 'type', 'text', 'page', 'data', 'createdAt'])
    .where('userId', '=', userId)
    .where(IS_UNRESOLVED)
    .where('id', '<', cursor)
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, byId);
}

export async function dismissNotification(db: Db, userId: string, notificationId: string): Promise<boolean> {
  return (
    (
      await db
        .deleteFrom('inbox')
        .where((eb) => eb.and({ userId, notificationId }))
        .executeTakeFirst()
    ).numDeletedRows > 0n
  );
}

export async function expireNotifications(db: Db): Promise<number> {
  return Number(
    (await sql`delete from notifications where created_at < now() - make_interval(days => ${KEPT_DAYS})`.execute(db))
      .numAffectedRows,
  );
}
