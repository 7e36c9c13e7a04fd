import { type Me, signInRoutes, type User } from '@muster/contracts';
import { Db, lockUser, revokeToken, updateUser } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle, Site, Streams, unlessStale } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { MeService } from './me.service.ts';

@Controller()
export class MeController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Site) private readonly site: Site,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(MeService) private readonly me: MeService,
  ) {}

  @Handle(signInRoutes.getMe)
  get(call: Call<typeof signInRoutes.getMe>): Promise<Me> {
    return this.me.get(call);
  }

  @Handle(signInRoutes.updateMe)
  update(call: Call<typeof signInRoutes.updateMe>): Promise<User> {
    const { id } = call.user;
    return unlessStale(
      this.db,
      call,
      (tx) => lockUser(tx, id),
      (db) => updateUser(db, id, call.body),
    );
  }

  @Handle(signInRoutes.setPassword)
  setPassword(call: Call<typeof signInRoutes.setPassword>): Promise<undefined> {
    return this.me.setPassword(call);
  }

  @Handle(signInRoutes.signOut)
  async signOut({ user, token, reply }: Call<typeof signInRoutes.signOut>): Promise<undefined> {
    await revokeToken(this.db, user.id, token.id);
    this.streams.rightsLost(token.id);
    if (token.kind !== 'token') this.site.setCookie(reply, 'sign_in', '', 0);
  }
}
