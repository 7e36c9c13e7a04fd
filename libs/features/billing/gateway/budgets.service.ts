import { type Budget, type budgetRoutes, Refusal, type User } from '@muster/contracts';
import { type Db, deleteBudget, findBudget, findUser, lockRow, updateBudget } from '@muster/db';
import type { Call, ScheduleAccess } from '@muster/gateway-kit';
import { authorise, notFound, requireWorkspace, unlessStale } from '@muster/gateway-kit';

/** A budget only restricts, so anyone may set one on what is theirs to manage. */
export async function checkScope(
  db: Db,
  schedules: ScheduleAccess,
  user: User,
  { workspaceId, userId, scheduleId, sessionId }: Call<typeof budgetRoutes.createBudget>['body'],
): Promise<void> {
  const isOwn = userId?.toLowerCase() === user.id;
  if (scheduleId) {
    const schedule = await schedules.require(user, scheduleId, 'write');
    if ((workspaceId ?? schedule.workspaceId).toLowerCase() !== schedule.workspaceId)
      throw new Refusal('invalid_request', 'scheduleId: that schedule is in another workspace.');
  }
  if (userId && !(await findUser(db, userId))) throw notFound('user');
  if (workspaceId) await requireWorkspace(db, user, workspaceId, isOwn || sessionId || scheduleId ? 'read' : 'manage');
  if (sessionId) {
    const { view } = await authorise(db, user, { kind: 'session', right: isOwn ? 'read' : 'manage' }, sessionId);
    if (view?.ancestors)
      throw new Refusal(
        'invalid_request',
        `sessionId: a child counts against the budget of its root, ${view.ancestors[0]}.`,
      );
    if (workspaceId && view?.session.workspaceId !== workspaceId.toLowerCase())
      throw new Refusal('invalid_request', 'sessionId: that session is in another workspace.');
  }
  if (!isOwn && !workspaceId && !sessionId && !scheduleId && user.role !== 'admin')
    throw new Refusal('forbidden', "Only an admin may set the team's budget, or another user's.");
}

export class BudgetsService {
  constructor(private readonly db: Db) {}

  async get(user: User, id: string): Promise<Budget> {
    const budget = await findBudget(this.db, user, id);
    if (!budget) throw notFound('budget');
    return budget;
  }

  async update(call: Call<typeof budgetRoutes.updateBudget>): Promise<Budget> {
    const { user, params, body } = call;
    await this.requireOwn(user, params.id);
    const current = (tx: Db) => lockRow(tx, 'budgets', params.id).then(() => findBudget(tx, user, params.id));
    return unlessStale(this.db, call, current, (db) => updateBudget(db, params.id, body));
  }

  async delete({ user, params }: Call<typeof budgetRoutes.deleteBudget>): Promise<undefined> {
    await this.requireOwn(user, params.id);
    await deleteBudget(this.db, params.id);
  }

  private async requireOwn(user: User, id: string): Promise<void> {
    const budget = await this.get(user, id);
    if (budget.createdBy !== user.id && user.role !== 'admin')
      throw new Refusal('forbidden', 'Only whoever set this budget, or an admin, may change it.');
  }
}
