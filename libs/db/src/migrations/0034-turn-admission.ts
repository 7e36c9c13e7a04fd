import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Counts one more in a window that begins with its first.
    create function count_use(name text, seconds int) returns rate_counts language plpgsql as $$
    declare counted rate_counts;
    begin
      insert into rate_counts as r values (name, 1, now() + make_interval(secs => seconds))
      on conflict (key) do update set count = case when r.expires_at <= now() then 1 else r.count + 1 end,
        expires_at = case when r.expires_at <= now() then excluded.expires_at else r.expires_at end
      returning * into counted;
      return counted;
    end $$;

    -- For a statement that has locked the session, and appends the turn if this says so. It waits for no other turn.
    -- Being a function, it sees all that was committed before it had the sender's lock.
    create function admit_turn(
      session uuid, sender uuid, sender_name text, only_if_idle boolean, most_open bigint, per_minute int, keyed idempotency_keys
    ) returns boolean language plpgsql as $$ begin
      if not pg_try_advisory_xact_lock(hashtextextended(sender_name, 0)) then return false; end if;
      if only_if_idle and exists (select from turns where session_id = session and end_seq is null)
        or most_open is not null and (select count(*) from turns where user_id = sender and end_seq is null) > most_open
        or exists (select from idempotency_keys where user_id = keyed.user_id and route = keyed.route and key = keyed.key)
      then return false; end if;
      if per_minute is not null then
        if (count_use(sender_name, 60)).count > per_minute then return false; end if;
      end if;
      if keyed.key is not null then
        keyed.created_at := now();
        insert into idempotency_keys select keyed.*;
      end if;
      return true;
    end $$;
  `.execute(db);
}
