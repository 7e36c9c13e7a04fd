import { Bus } from '@muster/bus';
import { Db, Sealer } from '@muster/db';
import { Idempotency, Site } from '@muster/gateway-kit';
import { provide, repeating, ServiceContext } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { ListStreams } from './list-streams.ts';
import { NotificationsController } from './notifications.controller.ts';
import { NotificationsService } from './notifications.service.ts';

@Module({
  controllers: [NotificationsController],
  providers: [
    provide(ListStreams, [Db, Bus, ServiceContext]),
    provide(NotificationsService, [Db, Site, Sealer, Idempotency, ListStreams]),
    repeating({ name: 'checking lists', pauseMs: 1500, awaitOnStop: false }, [ListStreams], (streams) =>
      streams.check(),
    ),
  ],
})
export class NotificationsModule {}
