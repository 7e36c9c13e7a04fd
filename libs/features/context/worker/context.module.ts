import type { ClaimedSession, SessionFeature, WorkerFeature } from '@muster/worker-kit';
import { chooseModel } from '@muster/worker-kit';
import { Module } from '@nestjs/common';
import { contextFeatures } from '../loop/feature.ts';
import { logLineFor } from './log-lines.ts';
import { projectRole } from './project-role.ts';

@Module({})
export class ContextModule implements WorkerFeature {
  forSession(session: ClaimedSession): SessionFeature[] {
    const features = contextFeatures({
      summaryModelFor: (turn) => chooseModel(session, turn, (choice) => choice.namedForSummaries()),
    });
    return [...features, { logLineFor, findRole: (...asked) => projectRole(session.runners, ...asked) }];
  }
}
