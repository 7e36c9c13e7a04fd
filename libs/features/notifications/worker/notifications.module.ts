import { isPersonsTurn } from '@muster/contracts';
import type { ClaimedSession, SessionFeature, WorkerFeature } from '@muster/worker-kit';
import { withDbRetry } from '@muster/worker-kit';
import { Module } from '@nestjs/common';
import { notifyOfFailure } from '../queries/failed-turns.ts';

@Module({})
export class NotificationsModule implements WorkerFeature {
  forSession({ services: { db }, claim: { sessionId }, halt }: ClaimedSession): SessionFeature {
    return {
      // Before the end is stored, so that no crash loses it. The inbox shows it only once the turn has failed.
      async finished({ turn: { id: turnId, userId, terms } }, { error }) {
        // Budgets, runs and rounds have notifications of their own, and a child's parent is told.
        if (error && error.code !== 'budget_exceeded' && isPersonsTurn(terms))
          await withDbRetry(halt, () => notifyOfFailure(db, { sessionId, turnId, userId, code: error.code }));
        return {};
      },
    };
  }
}
