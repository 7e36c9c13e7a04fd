import { TransitBlobs } from '@muster/blobs';
import { Envelopes, RunnerClient } from '@muster/bus';
import { Db, Policies, Sealer } from '@muster/db';
import { PermissionsModule, ToolSources } from '@muster/features/permissions/gateway';
import { CommandSources, Idempotency, PolicyChanges, ScheduleAccess, Site, WorkingCopies } from '@muster/gateway-kit';
import { AddressGuard, provide, register } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { promptCommands } from './prompt-commands.ts';
import { ServersController } from './servers.controller.ts';
import { ServersService } from './servers.service.ts';
import { McpSignInsController } from './sign-ins.controller.ts';
import { McpSignInsService } from './sign-ins.service.ts';
import { SkillCheckController } from './skill-check.controller.ts';
import { SkillCheckService } from './skill-check.service.ts';
import { skillCommands } from './skill-commands.ts';
import { SkillsController } from './skills.controller.ts';
import { SkillsService } from './skills.service.ts';
import { ExtensionTools } from './tool-source.ts';

@Module({
  imports: [PermissionsModule],
  controllers: [ServersController, McpSignInsController, SkillCheckController, SkillsController],
  providers: [
    provide(ServersService, [Db, Sealer, Envelopes, PolicyChanges, RunnerClient]),
    provide(McpSignInsService, [Db, Site, Sealer, AddressGuard, Policies, PolicyChanges]),
    provide(SkillCheckService, [Db, Policies, Envelopes, WorkingCopies, ScheduleAccess]),
    provide(SkillsService, [Db, Envelopes, TransitBlobs, Idempotency, PolicyChanges]),
    register(CommandSources, [Db, Policies, Envelopes], promptCommands),
    register(CommandSources, [SkillCheckService], skillCommands),
    register(ToolSources, [Db, Envelopes], (db, envelopes) => new ExtensionTools(db, envelopes)),
  ],
})
export class ExtensionsModule {}
