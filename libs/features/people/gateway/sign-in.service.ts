import { type Link, Refusal, type signInRoutes, type User } from '@muster/contracts';
import { type Db, findPasswordHash, findUser, findUserByEmail, renewSsoDeadline } from '@muster/db';
import type { Call, Site } from '@muster/gateway-kit';
import { type Idempotency, notFound, refuseSsoOverdue } from '@muster/gateway-kit';
import { notifyOfAccountAccess } from '../queries/account-access.ts';
import { createSignInLink, takeSignInLink } from '../queries/links.ts';
import { isPassword } from './passwords.ts';
import { DAY_SECONDS, type SignIns } from './sign-ins.ts';

export class SignInService {
  constructor(
    private readonly db: Db,
    private readonly site: Site,
    private readonly signIns: SignIns,
    private readonly idempotency: Idempotency,
  ) {}

  withPassword({ body, reply }: Call<typeof signInRoutes.signInWithPassword>): Promise<User> {
    return this.signIns.attempt(
      reply,
      { action: 'signInWithPassword', kind: 'password', account: body.email },
      async () => {
        const user = await findUserByEmail(this.db, body.email);
        const matches = await isPassword(body.password, user && (await findPasswordHash(this.db, user.id)));
        if (!user || user.removedAt || !matches)
          throw new Refusal('unauthorized', 'The email address or the password is wrong.');
        await refuseSsoOverdue(this.db, user);
        return user;
      },
    );
  }

  withLink({ body, reply }: Call<typeof signInRoutes.signInWithLink>): Promise<User> {
    return this.signIns.attempt(reply, { action: 'signInWithLink', kind: 'link' }, async () => {
      const link = await takeSignInLink(this.db, body.token);
      const user = link && (await findUser(this.db, link.userId));
      if (!user)
        throw new Refusal(
          'link_expired',
          'This link has been used, or has expired. `muster user link` makes a new one.',
        );
      await renewSsoDeadline(this.db, user.id);
      return user;
    });
  }

  async createLink(call: Call<typeof signInRoutes.createSignInLink>): Promise<Link> {
    const { user, params, request } = call;
    const person = await findUser(this.db, params.id);
    if (!person) throw notFound('user');
    if (person.kind === 'service')
      throw new Refusal('invalid_request', 'A service account cannot sign in. Give it a token.');
    return this.idempotency.once(call, async (db) => {
      if (person.id !== user.id) await notifyOfAccountAccess(db, person.id, 'link', user.name);
      const { secret, ...link } = await createSignInLink(db, { userId: person.id, createdBy: user.id }, DAY_SECONDS);
      // After the #, so that it reaches no proxy's log.
      return { ...link, url: `${this.site.origin(request)}/link#${secret}` };
    });
  }
}
