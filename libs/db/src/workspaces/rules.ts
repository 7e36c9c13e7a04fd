import { hash, randomUUIDv7 } from 'node:crypto';
import {
  type CountedRule,
  type Page,
  type PageRequest,
  Refusal,
  type Rule,
  type RuleMatch,
  type User,
} from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import { byId, FIRST_ID, toPage } from '../paging.ts';
import { hasWorkspaceRight, mayWorkInSession } from '../people/access.ts';
import { mayReadRule } from '../people/private-text.ts';

const MAX_RULES = 2000;
const COLUMNS = [
  'id',
  'workspaceId',
  'sessionId',
  'scheduleId',
  'userId',
  'effect',
  'source',
  'match',
  'createdBy',
  'createdAt',
] as const;

export type RuleFields = Omit<Rule, 'id' | 'createdAt' | keyof RuleMatch> & { match: RuleMatch };

const toRule = <Row extends { match: RuleMatch }>({ match, ...row }: Row): Omit<Row, 'match'> & RuleMatch => ({
  ...row,
  ...match,
});

async function countRules(db: Db, workspaceId: string | null): Promise<number> {
  const { count } = await db
    .selectFrom('rules')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('workspaceId', workspaceId ? '=' : 'is', workspaceId)
    .executeTakeFirstOrThrow();
  return count;
}

const manages = (userId: string): RawBuilder<boolean> => hasWorkspaceRight(userId, 'rules.workspace_id', 'manage');

/**
 * Why a rule does not count now, if it does not. One that allows counts only while its author could still make it.
 * A second approver answers for private sessions too, and nothing is learned where there is one.
 */
const SUSPENDED = sql<CountedRule['suspended']>`case
  when rules.effect <> 'allow' then null
  when not ${hasWorkspaceRight('rules.created_by', 'rules.workspace_id', 'write')} then 'no_rights'
  when exists (select from workspaces w where w.id = rules.workspace_id and w.settings @> '{"otherApprover": true}')
    then case when rules.source = 'learned' or not ${manages('rules.created_by')} then 'second_approver' end
  when rules.session_id is not null and not ${mayWorkInSession('rules.created_by', 'rules.session_id')} then 'no_rights'
  end`;

/** Saved again, a suspended rule passes to the new author. So does a plain member's to an owner, which it then outlasts. */
const AUTHOR_ON_REPEAT = sql<string>`case
  when ${SUSPENDED} is not null
    or ${manages('excluded.created_by')} and not ${manages('rules.created_by')}
  then excluded.created_by else rules.created_by end`;

/** The same rule twice is one rule. */
export const createRule = (db: Db, { match, ...fields }: RuleFields): Promise<Rule> =>
  atomically(db, async (tx) => {
    const id = randomUUIDv7();
    const row = await tx
      .insertInto('rules')
      .values({ ...fields, id, match: JSON.stringify(match) })
      .onConflict((conflict) =>
        conflict
          .expression(sql`workspace_id, session_id, schedule_id, user_id, effect, md5(match::text)`)
          .doUpdateSet({ createdBy: AUTHOR_ON_REPEAT }),
      )
      .returning(COLUMNS)
      .executeTakeFirstOrThrow();
    if (row.id === id && (await countRules(tx, fields.workspaceId)) > MAX_RULES)
      throw new Refusal('conflict', `There are ${MAX_RULES} rules here, which is the limit. Revoke some first.`);
    return toRule(row);
  });

/** Those that are in force in a workspace, with the team's. */
export async function rulesIn(db: Db, workspaceId: string): Promise<Rule[]> {
  const rows = await db
    .selectFrom('rules')
    .select(COLUMNS)
    .where((eb) => eb('workspaceId', '=', workspaceId).or('workspaceId', 'is', null))
    .where(SUSPENDED, 'is', null)
    .execute();
  return rows.map(toRule);
}

function rulesFor(db: Db, user: User) {
  const memberships = db.selectFrom('memberships').select('workspaceId').where('userId', '=', user.id);
  return db
    .selectFrom('rules')
    .select(COLUMNS)
    .where(mayReadRule(db, user))
    .$if(user.role !== 'admin', (query) =>
      query.where((eb) => eb('workspaceId', 'is', null).or('workspaceId', 'in', memberships)),
    );
}

export const findRule = async (db: Db, user: User, id: string): Promise<Rule | undefined> =>
  (await rulesFor(db, user).where('id', '=', id).execute()).map(toRule)[0];

export async function listRules(
  db: Db,
  user: User,
  {
    limit,
    cursor = FIRST_ID,
    workspaceId,
    scheduleId,
    source,
  }: PageRequest & { workspaceId?: string; scheduleId?: string; source?: Rule['source'] },
): Promise<Page<CountedRule>> {
  const decided = sql`from tool_calls where rule_id = rules.id::text`;
  let query = rulesFor(db, user)
    .select([
      SUSPENDED.as('suspended'),
      sql<number>`(select count(*) ${decided})`.as('uses'),
      sql<string | null>`(select max(created_at) ${decided})`.as('lastUsedAt'),
    ])
    .where('id', '>', cursor);
  if (workspaceId) query = query.where((eb) => eb('workspaceId', '=', workspaceId).or('workspaceId', 'is', null));
  if (scheduleId) query = query.where('scheduleId', '=', scheduleId);
  if (source) query = query.where('source', '=', source);
  return toPage(
    (
      await query
        .orderBy('id')
        .limit(limit + 1)
        .execute()
    ).map(toRule),
    limit,
    byId,
  );
}

export async function deleteRule(db: Db, id: string): Promise<void> {
  await db.deleteFrom('rules').where('id', '=', id).execute();
}

/**
 * Also forgets the approvals that were on their way to becoming rules. An owner cannot read the rules that people have saved
 * for themselves, so forgetting everyone's revokes those that allow too.
 */
export async function forgetLearned(db: Db, workspaceId: string, userId: string | undefined): Promise<number> {
  const whose = { workspaceId, ...(userId && { userId }) };
  await db
    .deleteFrom('habits')
    .where((eb) => eb.and(whose))
    .execute();
  const { numDeletedRows } = await db
    .deleteFrom('rules')
    .where((eb) => eb.and({ ...whose, effect: 'allow' }))
    .where((eb) => (userId ? eb('source', '=', 'learned') : eb('userId', 'is not', null)))
    .executeTakeFirst();
  return Number(numDeletedRows);
}

/** Those of a schedule stay, since its runs depend on them. */
export async function revokeAllowRulesBy(db: Db, workspaceId: string, createdBy: string): Promise<number> {
  const { numDeletedRows } = await db
    .deleteFrom('rules')
    .where((eb) => eb.and({ workspaceId, createdBy, effect: 'allow', scheduleId: null }))
    .executeTakeFirst();
  return Number(numDeletedRows);
}

/** Counts one person's approvals of one thing. True when they reach `needed`. That, or a denial, starts the count anew. */
export async function countApproval(
  db: Db,
  who: { workspaceId: string; userId: string },
  what: readonly RuleMatch[],
  isAllowed: boolean,
  needed: number,
): Promise<boolean> {
  const habit = { ...who, digest: hash('sha256', JSON.stringify(what)) };
  const { count } = await db
    .insertInto('habits')
    .values({ ...habit, count: 1 })
    .onConflict((conflict) =>
      conflict.columns(['workspaceId', 'userId', 'digest']).doUpdateSet({ count: sql`habits.count + 1` }),
    )
    .returning('count')
    .executeTakeFirstOrThrow();
  if (!isAllowed || count >= needed)
    await db
      .deleteFrom('habits')
      .where((eb) => eb.and(habit))
      .execute();
  return isAllowed && count >= needed;
}
