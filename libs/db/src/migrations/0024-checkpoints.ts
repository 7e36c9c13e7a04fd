import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- A cache: a session's log up to seq, as the worker's code of that version folds it. Any row may be deleted.
    create table checkpoints (
      session_id uuid primary key references sessions on delete cascade,
      version text not null,
      seq int not null,
      state bytea not null,
      made_at timestamptz not null default now()
    );
    -- Compressing it would cost more than it saves.
    alter table checkpoints alter state set storage external;
  `.execute(db);
}
