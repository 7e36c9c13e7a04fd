import { RunnerClient } from '@muster/bus';
import { Db, Sealer } from '@muster/db';
import { PolicyChanges, WorkingCopies } from '@muster/gateway-kit';
import { provide } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { EnvironmentsController } from './environments.controller.ts';
import { EnvironmentsService } from './environments.service.ts';
import { ToolchainsService } from './toolchains.service.ts';

@Module({
  controllers: [EnvironmentsController],
  providers: [
    provide(EnvironmentsService, [Db, Sealer, PolicyChanges]),
    provide(ToolchainsService, [Db, WorkingCopies, RunnerClient]),
  ],
})
export class EnvironmentsModule {}
