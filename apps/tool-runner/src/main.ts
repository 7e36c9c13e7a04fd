import { BrowserModule } from '@muster/features/browser/runner';
import { ContextModule } from '@muster/features/context/runner';
import { EnvironmentsModule } from '@muster/features/environments/runner';
import { ExtensionsModule } from '@muster/features/extensions/runner';
import { KnowledgeModule } from '@muster/features/knowledge/runner';
import { OutsideAgentsModule } from '@muster/features/outside-agents/runner';
import { PreviewsModule } from '@muster/features/previews/runner';
import { ProgramsModule } from '@muster/features/programs/runner';
import { PullRequestsModule } from '@muster/features/pull-requests/runner';
import { TerminalsModule } from '@muster/features/terminals/runner';
import { WebModule } from '@muster/features/web/runner';
import { HostModule, RunnerModule, snapshotCopies } from '@muster/runner-kit';
import { AddressGuardModule, NatsModule, startNatsService } from '@muster/service-kit';
import { Module } from '@nestjs/common';

@Module({
  imports: [
    HostModule,
    NatsModule,
    AddressGuardModule,
    RunnerModule,
    ContextModule,
    EnvironmentsModule,
    PullRequestsModule,
    KnowledgeModule,
    PreviewsModule,
    ProgramsModule,
    ExtensionsModule,
    TerminalsModule,
    OutsideAgentsModule,
    WebModule,
    BrowserModule,
  ],
})
class ToolRunnerModule {}

await (process.argv[2] === 'snapshot-copies' ? snapshotCopies() : startNatsService('tool-runner', ToolRunnerModule));
