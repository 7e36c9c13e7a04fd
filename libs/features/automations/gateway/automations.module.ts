import { Bus } from '@muster/bus';
import { Db, Policies, Sealer } from '@muster/db';
import { PeopleModule, RightsHooks } from '@muster/features/people/gateway';
import { PermissionsModule, ProposingTools, ToolSources } from '@muster/features/permissions/gateway';
import { SessionsModule } from '@muster/features/sessions/gateway';
import { PullFollowers, WorkspaceHooks, WorkspacesModule } from '@muster/features/workspaces/gateway';
import { Idempotency, PolicyChanges, ScheduleAccess, Site } from '@muster/gateway-kit';
import { AddressGuard, LOGGER, onStart, provide, register } from '@muster/service-kit';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import { Module } from '@nestjs/common';
import { deleteSchedule, pauseSchedule, pauseSchedulesOf, schedulesIn } from '../queries/edits.ts';
import { requireSchedule } from './access.ts';
import { GithubAppsController } from './kinds/forge/github-apps.controller.ts';
import { ForgePoller } from './kinds/forge/poller.ts';
import { ForgeReplier } from './kinds/forge/replier.ts';
import { Kinds } from './kinds/kinds.ts';
import { SLACK_PROVIDERS } from './kinds/slack/providers.ts';
import { LinkedAccountsController } from './linked-accounts.controller.ts';
import { watchScheduler } from './metrics.ts';
import { scheduleProposals } from './proposals.ts';
import { ReceivingService } from './receiving.service.ts';
import { RunsController } from './runs.controller.ts';
import { RunsService } from './runs.service.ts';
import { ScheduleChecks } from './schedule-checks.ts';
import { SchedulesController } from './schedules.controller.ts';
import { SchedulesService } from './schedules.service.ts';
import { TriggersController } from './triggers.controller.ts';
import { TriggersService } from './triggers.service.ts';

@Module({
  imports: [PeopleModule, PermissionsModule, SessionsModule, WorkspacesModule],
  controllers: [
    GithubAppsController,
    LinkedAccountsController,
    RunsController,
    SchedulesController,
    TriggersController,
  ],
  providers: [
    provide(ScheduleChecks, [Db, Policies, AddressGuard, ToolSources]),
    provide(RunsService, [Db, Bus, PolicyChanges, Idempotency, LOGGER]),
    provide(SchedulesService, [Db, Bus, Site, Sealer, ScheduleChecks, Idempotency, PolicyChanges]),
    provide(TriggersService, [Db, Site, Sealer, ScheduleChecks, SchedulesService, PolicyChanges, Idempotency, Kinds]),
    provide(ReceivingService, [Db, Sealer, Policies, Idempotency, RunsService, Kinds]),
    provide(Kinds, [Db, Sealer, AddressGuard, Policies, PullFollowers]),
    provide(ForgePoller, [Db, Sealer, AddressGuard, Policies, ReceivingService, PullFollowers, LOGGER]),
    repeatingInLeader({ name: 'polling forges', pauseMs: 1000 }, [ForgePoller], (poller) => poller.startDue()),
    provide(ForgeReplier, [Db, Sealer, AddressGuard, Policies, LOGGER]),
    repeatingInLeader({ name: 'replying on forges', pauseMs: 1000 }, [ForgeReplier], (replier) => replier.startDue()),
    ...SLACK_PROVIDERS,
    register(ScheduleAccess, [Db], (db) => (user, id, right) => requireSchedule(db, user, id, right)),
    register(ProposingTools, [ScheduleChecks], scheduleProposals),
    register(RightsHooks, [], () => pauseSchedulesOf),
    register(WorkspaceHooks, [], () => ({
      async archived(tx, workspaceId) {
        for (const id of await schedulesIn(tx, workspaceId)) await pauseSchedule(tx, id);
      },
      async deleting(tx, workspaceId) {
        for (const id of await schedulesIn(tx, workspaceId)) await deleteSchedule(tx, id);
      },
    })),
    onStart([Db], watchScheduler),
  ],
})
export class AutomationsModule {}
