import { Bus, RunnerClient } from '@muster/bus';
import { Db, Policies } from '@muster/db';
import { Idempotency, RunnerStreams, Sockets, WorkingCopies } from '@muster/gateway-kit';
import { provide } from '@muster/service-kit';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import { Module } from '@nestjs/common';
import { TerminalsController } from './terminals.controller.ts';
import { TerminalsService } from './terminals.service.ts';

@Module({
  controllers: [TerminalsController],
  providers: [
    provide(TerminalsService, [Db, Bus, Policies, RunnerClient, WorkingCopies, RunnerStreams, Sockets, Idempotency]),
    repeatingInLeader(
      { name: 'ending forbidden shells', pauseMs: 2000, awaitOnStop: false },
      [TerminalsService],
      (terminals) => terminals.endForbidden(),
    ),
  ],
})
export class TerminalsModule {}
