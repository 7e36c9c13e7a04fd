import { SavedFolders } from '@muster/blobs';
import { Db } from '@muster/db';
import { NotificationsModule, WorkResults } from '@muster/features/notifications/scheduler';
import { RetentionHooks, WorkspacesModule } from '@muster/features/workspaces/scheduler';
import { inBatches, LOGGER, onStart, provide, register, ServiceContext } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { Redis } from 'ioredis';
import { removeOldRuns } from '../queries/runs.ts';
import { runResultOf } from './run-result.ts';
import { ScheduleRunner } from './schedule-runner.ts';

const BATCH = 5000;

@Module({
  imports: [NotificationsModule, WorkspacesModule],
  providers: [
    provide(ScheduleRunner, [LOGGER, Db, Redis]),
    onStart([ServiceContext, ScheduleRunner], (context, runner) => {
      runner.start();
      context.onStop(() => runner.stop());
    }),
    register(RetentionHooks, [Db], (db) => (before) => inBatches(BATCH, (size) => removeOldRuns(db, before, size))),
    register(
      WorkResults,
      [Db, SavedFolders],
      (db, saved) => (delivery, masker) => runResultOf(db, saved, masker, delivery),
    ),
  ],
})
export class AutomationsModule {}
