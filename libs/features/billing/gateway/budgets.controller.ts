import { type Budget, budgetRoutes, type Page } from '@muster/contracts';
import { createBudget, Db, listBudgets } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle, Idempotency, PolicyChanges, ScheduleAccess } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { BudgetsService, checkScope } from './budgets.service.ts';

@Controller()
export class BudgetsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
    @Inject(ScheduleAccess) private readonly schedules: ScheduleAccess,
    @Inject(BudgetsService) private readonly budgets: BudgetsService,
  ) {}

  @Handle(budgetRoutes.createBudget)
  async create(call: Call<typeof budgetRoutes.createBudget>): Promise<Budget> {
    await checkScope(this.db, this.schedules, call.user, call.body);
    return this.changes.after(
      this.idempotency.once(call, (db) => createBudget(db, { ...call.body, createdBy: call.user.id })),
    );
  }

  @Handle(budgetRoutes.listBudgets)
  list({ user, query }: Call<typeof budgetRoutes.listBudgets>): Promise<Page<Budget>> {
    return listBudgets(this.db, user, query);
  }

  @Handle(budgetRoutes.getBudget)
  get({ user, params }: Call<typeof budgetRoutes.getBudget>): Promise<Budget> {
    return this.budgets.get(user, params.id);
  }

  @Handle(budgetRoutes.updateBudget)
  update(call: Call<typeof budgetRoutes.updateBudget>): Promise<Budget> {
    return this.budgets.update(call);
  }

  @Handle(budgetRoutes.deleteBudget)
  delete(call: Call<typeof budgetRoutes.deleteBudget>): Promise<undefined> {
    return this.budgets.delete(call);
  }
}
