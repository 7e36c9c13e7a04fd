import { type Kysely, sql } from 'kysely';

// A side question names a session, and has no claim on it.
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create or replace view lost_calls as
      select c.id from model_calls c left join sessions s on s.id = c.session_id left join workers w on w.id = s.owner
      where not rolled_up and outcome is null
        and case when c.session_id is null or c.kind in ('embedding', 'extraction', 'side') then c.started_at < now() - interval '2 minutes'
          else coalesce(w.seen_at < now() - interval '15 seconds', true)
            and exists (select from workers where steady_since < now() - interval '15 seconds' and seen_at > now() - interval '4 seconds') end
  `.execute(db);
}
