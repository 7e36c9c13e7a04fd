// The SQL that tells budgets' counters of the rows that a statement is about to write in model_calls.

/** Settlements `c` give their holds back, and count what was spent. `rows` may hold calls that were settled before. */
export const settlementChanges = (rows: string, returned = 'm.hold_usd'): string => `
  select row(m.session_id, m.workspace_id, m.user_id, m.schedule_id, coalesce(m.root_id, m.session_id), m.asked_by,
    coalesce(c.cost_usd, 0) - coalesce(${returned}, 0), false)::budget_change
  from ${rows} c, lateral (select * from model_calls where id = c.id and outcome is null offset 0) m`;

/** New calls `c`. One whose hold was taken ahead is counted already. */
export const openingChanges = (rows: string): string => `
  select row(h.id, h.workspace_id, t.user_id, t.schedule_id, coalesce(h.root_id, h.id), t.asked_by, c.hold_usd, true)::budget_change
  from ${rows} c, lateral (select workspace_id, id, ancestors[1] as root_id from sessions where id = c.session_id offset 0) h,
    lateral (select user_id, schedule_id, asked_by from turns where id = c.turn_id offset 0) t
  where c.hold_usd > 0 and (select call_id from holds where holder = h.id) is distinct from c.id`;

/** It has one row, with the columns `budgeted` and `refused`. Without any budget it costs next to nothing. */
export const countingAgainstBudgets = (changes: readonly string[]): string => `
  select coalesce(budgeted, '{}') as budgeted, coalesce(refused, '{}') as refused from (select) one left join (
    select * from count_against_budgets(array(${changes.join(' union all ')})) where exists (select from budgets) offset 0
  ) counted on true`;
