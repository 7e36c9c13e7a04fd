import { routes } from '@muster/api';
import { AutomationsModule } from '@muster/features/automations/gateway';
import { BillingModule } from '@muster/features/billing/gateway';
import { ChatCompletionsModule } from '@muster/features/chat-completions/gateway';
import { ContextModule } from '@muster/features/context/gateway';
import { EnvironmentsModule } from '@muster/features/environments/gateway';
import { ExtensionsModule } from '@muster/features/extensions/gateway';
import { KnowledgeModule } from '@muster/features/knowledge/gateway';
import { SEALED_COLUMNS } from '@muster/features/lists/queries';
import { McpServerModule } from '@muster/features/mcp-server/gateway';
import { MemoryModule } from '@muster/features/memory/gateway';
import { ModelsModule } from '@muster/features/models/gateway';
import { NotificationsModule } from '@muster/features/notifications/gateway';
import { OutsideAgentsModule } from '@muster/features/outside-agents/gateway';
import { PeopleModule } from '@muster/features/people/gateway';
import { PermissionsModule } from '@muster/features/permissions/gateway';
import { PreviewsModule } from '@muster/features/previews/gateway';
import { PullRequestsModule } from '@muster/features/pull-requests/gateway';
import { RolesModule } from '@muster/features/roles/gateway';
import { SessionsModule } from '@muster/features/sessions/gateway';
import { SideQuestionsModule } from '@muster/features/side-questions/gateway';
import { SlashCommandsModule } from '@muster/features/slash-commands/gateway';
import { SubagentsModule } from '@muster/features/subagents/gateway';
import { TerminalsModule } from '@muster/features/terminals/gateway';
import { WorkspacesModule } from '@muster/features/workspaces/gateway';
import { GatewayKitModule, startHttpService } from '@muster/gateway-kit';
import { Module } from '@nestjs/common';

@Module({
  imports: [
    GatewayKitModule.forRoot(routes, SEALED_COLUMNS),
    PeopleModule,
    ModelsModule,
    WorkspacesModule,
    SessionsModule,
    PermissionsModule,
    BillingModule,
    NotificationsModule,
    RolesModule,
    SlashCommandsModule,
    PullRequestsModule,
    ContextModule,
    EnvironmentsModule,
    ExtensionsModule,
    SideQuestionsModule,
    SubagentsModule,
    OutsideAgentsModule,
    TerminalsModule,
    MemoryModule,
    KnowledgeModule,
    PreviewsModule,
    AutomationsModule,
    ChatCompletionsModule,
    McpServerModule,
  ],
})
class GatewayModule {}

await startHttpService('gateway', GatewayModule);
