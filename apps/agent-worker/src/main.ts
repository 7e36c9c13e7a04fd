import { AutomationsModule } from '@muster/features/automations/worker';
import { BrowserModule } from '@muster/features/browser/worker';
import { ChecklistModule } from '@muster/features/checklist/worker';
import { ChecksModule } from '@muster/features/checks/worker';
import { ContextModule } from '@muster/features/context/worker';
import { EnvironmentsModule } from '@muster/features/environments/worker';
import { ExtensionsModule, PluginsModule } from '@muster/features/extensions/worker';
import { KnowledgeModule } from '@muster/features/knowledge/worker';
import { SEALED_COLUMNS } from '@muster/features/lists/queries';
import { OWN_SPECS, TOOL_SPECS } from '@muster/features/lists/tools';
import { MemoryModule } from '@muster/features/memory/worker';
import { ModelsModule } from '@muster/features/models/worker';
import { NotificationsModule } from '@muster/features/notifications/worker';
import { OutsideAgentsModule } from '@muster/features/outside-agents/worker';
import { ProgramsModule } from '@muster/features/programs/worker';
import { PullRequestsModule } from '@muster/features/pull-requests/worker';
import { RepeatsModule } from '@muster/features/repeats/worker';
import { SideQuestionsModule } from '@muster/features/side-questions/worker';
import { SubagentsModule } from '@muster/features/subagents/worker';
import { TerminalsModule } from '@muster/features/terminals/worker';
import { AddressGuardModule, NatsModule, startNatsService } from '@muster/service-kit';
import { BlobsModule, DatabaseModule, SealerModule } from '@muster/service-kit/database';
import { type WorkerFeature, WorkerModule } from '@muster/worker-kit';
import { Module, type Type } from '@nestjs/common';

/** The loop asks them in this order. Plugins come late, so that their hooks see what the others have added. */
const FEATURES: Type<WorkerFeature>[] = [
  EnvironmentsModule,
  AutomationsModule,
  SubagentsModule,
  OutsideAgentsModule,
  PullRequestsModule,
  MemoryModule,
  KnowledgeModule,
  ExtensionsModule,
  ProgramsModule,
  TerminalsModule,
  ContextModule,
  RepeatsModule,
  ChecklistModule,
  BrowserModule,
  NotificationsModule,
  PluginsModule,
  ChecksModule,
];

@Module({
  imports: [
    DatabaseModule.forRoot(),
    SealerModule.forRoot(SEALED_COLUMNS),
    BlobsModule,
    NatsModule,
    AddressGuardModule,
    WorkerModule.forRoot({
      features: FEATURES,
      tools: { offered: TOOL_SPECS, own: OWN_SPECS },
      sealedColumns: SEALED_COLUMNS,
    }),
    ModelsModule,
    SideQuestionsModule,
  ],
})
class AgentWorkerModule {}

await startNatsService('agent-worker', AgentWorkerModule);
