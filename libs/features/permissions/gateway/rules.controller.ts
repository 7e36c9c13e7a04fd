import { type CountedRule, type Page, type Rule, ruleRoutes, type ToolCallRow } from '@muster/contracts';
import { createRule, Db, forgetLearned, listRules, revokeAllowRulesBy } from '@muster/db';
import { windowOf } from '@muster/features/billing/queries';
import type { Call } from '@muster/gateway-kit';
import { Handle, Idempotency, PolicyChanges, requireWorkspace, ScheduleAccess } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { listToolCalls } from '../queries/tool-calls.ts';
import { ruleFrom } from './rule-checks.ts';
import { RulesService } from './rules.service.ts';

@Controller()
export class RulesController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
    @Inject(ScheduleAccess) private readonly schedules: ScheduleAccess,
    @Inject(RulesService) private readonly rules: RulesService,
  ) {}

  @Handle(ruleRoutes.createRule)
  async create(call: Call<typeof ruleRoutes.createRule>): Promise<Rule> {
    const fields = await ruleFrom(this.db, this.schedules, call.user, call.body, 'write');
    return this.changes.after(this.idempotency.once(call, (db) => createRule(db, fields)));
  }

  @Handle(ruleRoutes.listRules)
  list({ user, query }: Call<typeof ruleRoutes.listRules>): Promise<Page<CountedRule>> {
    return listRules(this.db, user, query);
  }

  @Handle(ruleRoutes.deleteRule)
  delete(call: Call<typeof ruleRoutes.deleteRule>): Promise<undefined> {
    return this.rules.delete(call);
  }

  @Handle(ruleRoutes.forgetLearnedRules)
  async forget({ user, workspace, query }: Call<typeof ruleRoutes.forgetLearnedRules>): Promise<{ revoked: number }> {
    if (query.everyone) await requireWorkspace(this.db, user, workspace.id, 'manage');
    const learned = await forgetLearned(this.db, workspace.id, query.everyone ? undefined : user.id);
    const saved = query.saved ? await revokeAllowRulesBy(this.db, workspace.id, user.id) : 0;
    await this.changes.announce();
    return { revoked: learned + saved };
  }

  @Handle(ruleRoutes.listToolCalls)
  async audit({ user, query }: Call<typeof ruleRoutes.listToolCalls>): Promise<Page<ToolCallRow>> {
    return listToolCalls(this.db, user, { ...query, days: undefined, window: await windowOf(this.db, query) });
  }
}
