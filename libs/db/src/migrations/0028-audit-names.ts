import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table audit add about text not null default '{}', add refusal text;

    update audit set about = json_build_object('user', name) from users where target = users.id::text and action <> 'createUser';
    update audit set about = json_build_object('workspace', name) from workspaces where target = workspaces.id::text;
    update audit set about = json_build_object('schedule', name) from schedules where target = schedules.id::text;

    -- With its owner's rights, and only for a request under way, so that no service may delete what the log already holds.
    create function withdraw_audit_entry(entry uuid) returns void language sql security definer set search_path = public, pg_temp
      as 'delete from audit where id = entry and outcome = ''unknown'' and created_at > now() - interval ''1 minute''';
    revoke execute on function withdraw_audit_entry from public;
  `.execute(db);
}
