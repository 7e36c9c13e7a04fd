import { AutomationsModule } from '@muster/features/automations/scheduler';
import { BillingModule } from '@muster/features/billing/scheduler';
import { SEALED_COLUMNS } from '@muster/features/lists/queries';
import { ModelsModule } from '@muster/features/models/scheduler';
import { NotificationsModule } from '@muster/features/notifications/scheduler';
import { PeopleModule } from '@muster/features/people/scheduler';
import { PermissionsModule } from '@muster/features/permissions/scheduler';
import { SessionsModule } from '@muster/features/sessions/scheduler';
import { WorkspacesModule } from '@muster/features/workspaces/scheduler';
import { AddressGuardModule, startService } from '@muster/service-kit';
import { BlobsModule, DatabaseModule, SealerModule } from '@muster/service-kit/database';
import { Module } from '@nestjs/common';
import { JobsModule } from './jobs.module.ts';
import { UpkeepModule } from './upkeep.module.ts';

@Module({
  imports: [
    DatabaseModule.forRoot(),
    SealerModule.forRoot(SEALED_COLUMNS),
    BlobsModule,
    AddressGuardModule,
    JobsModule,
    UpkeepModule,
    PeopleModule,
    ModelsModule,
    WorkspacesModule,
    SessionsModule,
    PermissionsModule,
    BillingModule,
    NotificationsModule,
    AutomationsModule,
  ],
})
class SchedulerModule {}

await startService('scheduler', SchedulerModule);
