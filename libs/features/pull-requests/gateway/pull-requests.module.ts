import { Db, Policies, Sealer } from '@muster/db';
import { PullFollowers, WorkspacesModule } from '@muster/features/workspaces/gateway';
import { forgeOfWorkspace } from '@muster/features/workspaces/queries';
import { AddressGuard, factory, LOGGER, register } from '@muster/service-kit';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import { Module } from '@nestjs/common';
import { endRounds } from '../queries/rounds.ts';
import { pullFollower } from './pull-follower.ts';
import { PullRequestsController } from './pull-requests.controller.ts';
import { Watcher } from './watcher.ts';

const TICK_MS = 1000;

@Module({
  imports: [WorkspacesModule],
  controllers: [PullRequestsController],
  providers: [
    register(PullFollowers, [Db], pullFollower),
    factory(
      Watcher,
      [Db, Sealer, AddressGuard, Policies, LOGGER],
      (db, sealer, guard, policies, logger) =>
        new Watcher(db, (workspaceId) => forgeOfWorkspace({ db, sealer, guard }, workspaceId), policies, logger),
    ),
    repeatingInLeader({ name: 'ending rounds', pauseMs: TICK_MS }, [Db], endRounds),
    repeatingInLeader({ name: 'reading pull requests', pauseMs: TICK_MS }, [Watcher], async (watcher) => {
      await watcher.startDue();
    }),
  ],
})
export class PullRequestsModule {}
