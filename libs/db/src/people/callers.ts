import { DEFAULT_SETTINGS, type Settings, type Token, type User } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import { batched } from '../batched.ts';
import type { Db } from '../database.ts';
import { prepared, type Value } from '../prepared.ts';
import { hashOf } from '../secrets/random-secrets.ts';
import { type SessionKey, type SessionView, toView, type ViewRow, viewQuery } from '../sessions/sessions.ts';

export interface FoundCaller {
  user: User;
  token: Token;
  team: Settings;
  /** The user's time to use single sign-on again is over. `findSsoDeadline` says whether they are excused. */
  isPastDeadline: boolean;
  /** The session that was asked about, if there is one. */
  view: SessionView | undefined;
}

/** In one column, since the driver's cost goes by columns. */
type CallerRow = { caller: [Token, User, Partial<Settings>, boolean] };

const time = (column: string): string => `to_char(${column} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

const CALLER = sql.raw(`json_build_array(
  json_build_object('id', t.id, 'userId', t.user_id, 'name', t.name, 'kind', t.kind, 'scopes', t.scopes,
    'expiresAt', ${time('t.expires_at')}, 'lastUsedAt', ${time('t.last_used_at')}, 'createdAt', ${time('t.created_at')}),
  json_build_object('id', c.id, 'name', c.name, 'role', c.role, 'kind', c.kind, 'email', c.email, 'removedAt', null,
    'createdAt', ${time('c.created_at')}),
  (select team from settings where only_row = true),
  not t.is_operators and coalesce((select due_at <= now() from sso_deadlines where user_id = c.id), false)) as caller`);

// The limit keeps the planner from starting at the users, which looks as cheap while there are few tokens.
const owned = (hash: Value<Buffer>): RawBuilder<unknown> => sql`
  (select * from tokens where hash = ${hash} and revoked_at is null limit 1) t
  join users c on c.id = t.user_id and c.removed_at is null`;

type Row = CallerRow & (ViewRow | { id?: null });

/** Requests that arrive together share a statement. Each is still answered as of a moment after it arrived. */
function lookUp(kind?: SessionKey['kind']): (db: Db, asked: { hash: string; id?: string }) => Promise<Row | undefined> {
  const statement = prepared((db, list: Value<string>) => {
    const view = kind ? sql`left join lateral ${viewQuery(db, kind, sql`a.id`, sql`c.id`)} v on true` : sql``;
    return sql<Row & { place: number }>`
      select a.place, found.* from rows from (json_to_recordset(${list}) as (hash text, id uuid)) with ordinality as a(hash, id, place),
        lateral (select ${CALLER} ${kind ? sql`, v.*` : sql``} from ${owned(sql`decode(a.hash, 'hex')`)} ${view} offset 0) found`;
  });
  return batched({
    async run(db, asked) {
      const found: (Row | undefined)[] = asked.map(() => undefined);
      for (const { place, ...row } of await statement(db, JSON.stringify(asked))) found[place - 1] = row;
      return found;
    },
  });
}

const LOOK_UP = { alone: lookUp(), session: lookUp('session'), turn: lookUp('turn'), approval: lookUp('approval') };

/**
 * Whose a token or a cookie is, unless it was revoked. Whether it has expired is the caller's to say.
 * What the request will need next comes along, which saves it up to two round trips.
 */
export async function findByToken(db: Db, secret: string, about?: SessionKey): Promise<FoundCaller | undefined> {
  const row = await LOOK_UP[about?.kind ?? 'alone'](db, { hash: hashOf(secret).toString('hex'), id: about?.id });
  if (!row) return undefined;
  const { caller, ...rest } = row;
  const [token, user, team, isPastDeadline] = caller;
  return {
    user,
    token,
    isPastDeadline,
    team: { ...DEFAULT_SETTINGS, ...team },
    view: rest.id ? toView(rest, user.id) : undefined,
  };
}
