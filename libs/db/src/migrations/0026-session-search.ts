import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Apart from the session's row, which the indexer must not lock against the session's worker.
    create table indexed_sessions (
      session_id uuid primary key references sessions on delete cascade,
      seq int not null
    );

    create table indexed_messages (
      session_id uuid not null references sessions on delete cascade,
      seq int not null,
      text text not null,
      trigrams int[] not null,
      primary key (session_id, seq)
    );
    -- Trigrams hardly compress, and only the index reads them.
    alter table indexed_messages alter trigrams set storage external, alter trigrams set statistics 0;
    -- Every search reads the whole list of pending entries.
    create index on indexed_messages using gin (trigrams) with (gin_pending_list_limit = 1024);
  `.execute(db);
}
