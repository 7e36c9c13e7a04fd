import { Bus, RunnerClient } from '@muster/bus';
import { Db, Sealer } from '@muster/db';
import { Idempotency, PolicyChanges, Site, Streams } from '@muster/gateway-kit';
import { LOGGER, onStart, provide } from '@muster/service-kit';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import { Module } from '@nestjs/common';
import { AdminTokenSettings, installAdminToken } from './admin-token.ts';
import { AuditController } from './audit.controller.ts';
import { DeviceLoginController } from './device-login.controller.ts';
import { DeviceLoginService } from './device-login.service.ts';
import { InvitationsController } from './invitations.controller.ts';
import { InvitationsService } from './invitations.service.ts';
import { LostRights } from './lost-rights.ts';
import { MeController } from './me.controller.ts';
import { MeService } from './me.service.ts';
import { MembersController } from './members.controller.ts';
import { MembersService } from './members.service.ts';
import { RightsHooks } from './rights-hooks.ts';
import { SignInController } from './sign-in.controller.ts';
import { SignInService } from './sign-in.service.ts';
import { SignIns } from './sign-ins.ts';
import { SsoController } from './sso/sso.controller.ts';
import { SsoService } from './sso/sso.service.ts';
import { TokensController } from './tokens.controller.ts';
import { TokensService } from './tokens.service.ts';
import { UsersController } from './users.controller.ts';
import { UsersService } from './users.service.ts';

@Module({
  controllers: [
    AuditController,
    DeviceLoginController,
    InvitationsController,
    MeController,
    MembersController,
    SignInController,
    SsoController,
    TokensController,
    UsersController,
  ],
  providers: [
    RightsHooks,
    provide(LostRights, [Db, Bus, RunnerClient, Streams, PolicyChanges]),
    provide(SignIns, [Db, Site]),
    provide(DeviceLoginService, [Db, Site]),
    provide(InvitationsService, [Db, Site, SignIns, Idempotency]),
    provide(MeService, [Db, Streams]),
    provide(MembersService, [Db, LostRights, RightsHooks]),
    provide(SignInService, [Db, Site, SignIns, Idempotency]),
    provide(SsoService, [Db, Site, Sealer, SignIns, Streams, LOGGER]),
    provide(TokensService, [Idempotency]),
    provide(UsersService, [Db, LostRights, RightsHooks]),
    AdminTokenSettings,
    onStart([Db, AdminTokenSettings, LOGGER], installAdminToken),
    repeatingInLeader(
      { name: 'cancelling turns without rights', pauseMs: 2000, awaitOnStop: false },
      [LostRights],
      (rights) => rights.cancelTurns(),
    ),
    repeatingInLeader(
      { name: 'stopping processes without rights', pauseMs: 2000, awaitOnStop: false },
      [LostRights],
      (rights) => rights.stopProcesses(),
    ),
  ],
  exports: [LostRights, RightsHooks],
})
export class PeopleModule {}
