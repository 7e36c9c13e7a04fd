import { PROBLEM_STATUS, type Refusal, type Route } from '@muster/contracts';
import { addAuditEntry, countUse, Db, HIDDEN, Policies, settleAuditEntry, withdrawAuditEntry } from '@muster/db';
import { Inject, Injectable } from '@nestjs/common';
import type { AnyCall } from './call.ts';
import { ROUTES } from './routes.ts';
import { addressOf } from './site.ts';

const SECRET_FIELD =
  /^(apiKey|bearerToken|cloudKey|headers|proxy|extraBody|gitCredential|clientSecret|secret|slack|payload|password|currentPassword|code|url|delivery|note|config|variables|env|state|text|value)$/;
const FIELD_CHARS = 2000;
const REFUSALS_PER_HOUR = 60;
const HOUR_SECONDS = 3600;

/** A request that was refused before its query and body had passed their schemas has neither. Any field might hold a secret. */
type Request = Pick<AnyCall, 'route' | 'request' | 'params' | 'user' | 'token'> &
  Partial<Pick<AnyCall, 'query' | 'body'>>;

function redacted([name, value]: [string, unknown]): [string, unknown] {
  if (value && SECRET_FIELD.test(name)) return [name, HIDDEN];
  const json = JSON.stringify(value) ?? '';
  return [name, json.length > FIELD_CHARS ? `${json.slice(0, FIELD_CHARS)}…` : value];
}

const senderOf = ({ user, token, request }: Request) => ({
  userId: user?.id ?? null,
  tokenId: token?.id ?? null,
  address: addressOf(request),
});

@Injectable()
export class AuditLog {
  private readonly routeNames: Map<Route, string>;

  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Policies) private readonly policies: Policies,
    @Inject(ROUTES) routes: Record<string, Route>,
  ) {
    this.routeNames = new Map(Object.entries(routes).map(([name, route]) => [route, name]));
  }

  /** Writes an entry whose outcome is unknown, and returns its id. */
  async begin(call: Request): Promise<string> {
    const asked = Object.entries(Object.assign({}, call.query, call.body, call.params));
    const entry = {
      ...senderOf(call),
      action: this.routeNames.get(call.route) ?? call.route.path,
      target: Object.values(call.params)[0] ?? null,
      details: Object.fromEntries(asked.map(redacted)),
      outcome: 'unknown',
    } as const;
    return addAuditEntry(this.db, entry, await this.policies.masker('everyone'));
  }

  succeeded(id: string, target: string | undefined): Promise<void> {
    return settleAuditEntry(this.db, id, { outcome: 'ok', target });
  }

  /** Only the code is kept, since a refusal's words may quote what was sent. `id` is that of an entry that was begun. */
  async refused(call: Request, { code }: Refusal, id?: string): Promise<void> {
    // A request that failed for the server's sake may have done a part of its work.
    if (PROBLEM_STATUS[code] >= 500 || (await this.hasRoomForRefusal(call)))
      await settleAuditEntry(this.db, id ?? (await this.begin(call)), { outcome: 'refused', refusal: code });
    else if (id) await withdrawAuditEntry(this.db, id);
  }

  private async hasRoomForRefusal(call: Request): Promise<boolean> {
    const { count } = await countUse(this.db, `refusals of ${call.user?.id}`, HOUR_SECONDS);
    if (count === REFUSALS_PER_HOUR + 1)
      await addAuditEntry(this.db, {
        ...senderOf(call),
        action: 'exceedRefusals',
        target: null,
        details: { limit: REFUSALS_PER_HOUR },
        outcome: 'ok',
      });
    return count <= REFUSALS_PER_HOUR;
  }
}
