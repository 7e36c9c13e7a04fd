import { BlobStore } from '@muster/blobs';
import { Bus, RunnerClient } from '@muster/bus';
import { Db, Sealer } from '@muster/db';
import { Idempotency, PolicyChanges, WorkingCopies } from '@muster/gateway-kit';
import { provide } from '@muster/service-kit';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import { Module } from '@nestjs/common';
import { CleanUpController } from './clean-up.controller.ts';
import { CleanUpService } from './clean-up.service.ts';
import { CopyCleaner } from './copy-cleaner.ts';
import { DeletingService } from './deleting.service.ts';
import { WorkspaceHooks } from './hooks.ts';
import { LeftoverCleaner } from './leftover-cleaner.ts';
import { PullFollowers } from './pull-followers.ts';
import { WorkspacesController } from './workspaces.controller.ts';
import { WorkspacesService } from './workspaces.service.ts';

@Module({
  controllers: [CleanUpController, WorkspacesController],
  providers: [
    PullFollowers,
    provide(CopyCleaner, [Db, RunnerClient, Sealer, BlobStore]),
    provide(LeftoverCleaner, [Db, RunnerClient]),
    provide(CleanUpService, [Db, CopyCleaner]),
    provide(WorkspacesService, [Db, WorkingCopies, Sealer, PolicyChanges, Idempotency, WorkspaceHooks]),
    provide(DeletingService, [Db, Bus, CopyCleaner, PolicyChanges, WorkspaceHooks]),
    WorkspaceHooks,
    repeatingInLeader(
      { name: "removing deleted sessions' files", pauseMs: 5000, awaitOnStop: false },
      [CopyCleaner],
      (cleaner) => cleaner.removeDue(),
    ),
    repeatingInLeader(
      { name: "clearing runners' disks of what was deleted", pauseMs: 5000, awaitOnStop: false },
      [LeftoverCleaner],
      (cleaner) => cleaner.cleanDue(),
    ),
  ],
  exports: [CopyCleaner, PullFollowers, WorkspaceHooks],
})
export class WorkspacesModule {}
