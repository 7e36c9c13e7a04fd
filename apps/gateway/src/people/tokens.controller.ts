import { type NewToken, type Page, Refusal, type Routes, routes, Scope, type Token } from '@muster/contracts';
import { createToken, Db, findUser, listTokens, revokeToken } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { notFound } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';
import { Streams } from '../streams/streams.ts';

/** A token can make none that may do more than itself, or lasts longer. */
function within(parent: Token, asked: Call<Routes['createToken']>['body']): Pick<Token, 'scopes' | 'expiresAt'> {
  const wanted = asked.scopes ?? parent.scopes;
  const beyond = wanted.find((scope) => !parent.scopes.includes(scope));
  if (beyond) throw new Refusal('forbidden', `scopes: your own token does not have ${beyond}.`);

  const latest = parent.kind === 'token' ? parent.expiresAt : null;
  if (asked.expiresAt && Date.parse(asked.expiresAt) <= Date.now())
    throw new Refusal('invalid_request', 'expiresAt: must be in the future.');
  if (asked.expiresAt && new Date(asked.expiresAt).getUTCFullYear() > 9999)
    throw new Refusal('invalid_request', 'expiresAt: must be before the year 10000.');
  if (asked.expiresAt && latest && Date.parse(asked.expiresAt) > Date.parse(latest))
    throw new Refusal('forbidden', `expiresAt: must not be after ${latest}, when your own token expires.`);
  return {
    scopes: Scope.options.filter((scope) => scope === 'read' || wanted.includes(scope)),
    // In UTC, because Postgres takes no offset beyond 15:59.
    expiresAt: asked.expiresAt ? new Date(asked.expiresAt).toISOString() : latest,
  };
}

@Controller()
export class TokensController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(routes.createToken)
  create(call: Call<Routes['createToken']>): Promise<NewToken> {
    const { params, body, token } = call;
    const limits = within(token, body);
    // The limits count as part of the request, or a repeat would hand a narrow token the secret of a wider one.
    return this.idempotency.once({ ...call, body: { ...body, ...limits } }, async (db) => {
      if (!(await findUser(db, params.id))) throw notFound('user');
      return createToken(db, { userId: params.id, name: body.name, kind: 'token', ...limits });
    });
  }

  @Handle(routes.listTokens)
  async list({ params, query }: Call<Routes['listTokens']>): Promise<Page<Token>> {
    if (!(await findUser(this.db, params.id))) throw notFound('user');
    return listTokens(this.db, params.id, query);
  }

  @Handle(routes.deleteToken)
  async delete({ params }: Call<Routes['deleteToken']>): Promise<undefined> {
    if (!(await revokeToken(this.db, params.id, params.tokenId))) throw notFound('token');
    this.streams.rightsLost(params.tokenId);
  }
}
