import { setTimeout as sleep } from 'node:timers/promises';
import type { TurnError } from '@muster/contracts';
import { type Db, findNamedBudget, type HoldAnswer, type HoldRequest, notifyOfBudget, takeHold } from '@muster/db';
import { explainRefusal } from '@muster/metering';
import { withDbRetry } from '../db-retry.ts';
import { CallNeeds } from './call-needs.ts';
import { WaitQueues } from './wait-queues.ts';

const POLL_MS = 100;

/** Holds calls back that their budgets have no room for. */
export class BudgetGate {
  private readonly queues = new WaitQueues();
  readonly needs: CallNeeds;

  constructor(private readonly db: Db) {
    this.needs = new CallNeeds(db);
  }

  /** `onWait` is awaited before it waits for other calls' holds. Null means that no budget limits the call. */
  async hold(
    request: HoldRequest,
    model: string,
    signal: AbortSignal,
    onWait: (budgetId: string) => Promise<void>,
  ): Promise<{ usd: string } | TurnError | null> {
    for (let answer = await this.ask(request, signal); ; ) {
      if (answer.verdict === 'free') return null;
      this.needs.note(request, () => request.ask);
      if (answer.verdict === 'held') return answer;
      const { budgetId } = answer;
      if (answer.verdict === 'wait') {
        await onWait(budgetId);
        answer = await this.queues.join(budgetId, signal, () => this.waitOut(budgetId, request, signal));
        continue;
      }
      const budget = await withDbRetry(signal, () => findNamedBudget(this.db, budgetId));
      if (budget && answer.verdict === 'spent')
        await withDbRetry(signal, () => notifyOfBudget(this.db, 'budget.exceeded', budget));
      if (budget) return { code: 'budget_exceeded', detail: explainRefusal(budget, model, request.ask?.least) };
      answer = await this.ask(request, signal);
    }
  }

  private ask(request: HoldRequest, signal: AbortSignal): Promise<HoldAnswer> {
    signal.throwIfAborted();
    return withDbRetry(signal, () => takeHold(this.db, request));
  }

  /** Until this budget is no longer what is in its way. */
  private async waitOut(budgetId: string, request: HoldRequest, signal: AbortSignal): Promise<HoldAnswer> {
    for (;;) {
      const answer = await this.ask(request, signal);
      if (answer.verdict !== 'wait' || answer.budgetId !== budgetId) return answer;
      await sleep(POLL_MS, undefined, { signal });
    }
  }
}
