import fs from 'node:fs';
import { join } from 'node:path';
import { query } from '../support.ts';

/** Postgres itself notes each takeover, with the last heartbeat of the worker that lost the session. */
export const watchTakeovers = (stack) =>
  query(
    stack.run.databaseUrl,
    `create schema chaos;
    create table chaos.takeovers (lost_at timestamptz, taken_at timestamptz);
    create function chaos.note() returns trigger language plpgsql security definer as $$ begin
      insert into chaos.takeovers select seen_at, clock_timestamp() from workers where id = old.owner; return null;
    end $$;
    create trigger takeover after update of epoch on sessions for each row when (old.owner is not null) execute function chaos.note()`,
  );

/** What the tables and the working copies hold. */
export async function readEvidence(stack) {
  const sql = (text) => query(stack.run.databaseUrl, text);
  const sessions = await sql('select id, last_seq from sessions');
  const logs = new Map(sessions.map(({ id }) => [id, []]));
  for (const { session_id, seq, payload } of await sql('select * from events order by seq'))
    logs.get(session_id).push({ ...JSON.parse(payload), seq });
  const files = fs.globSync('copies/*/files/effects', { cwd: stack.dataDir });
  return {
    logs,
    lastSeqs: new Map(sessions.map(({ id, last_seq }) => [id, last_seq])),
    effects: files.flatMap((file) => fs.readFileSync(join(stack.dataDir, file), 'utf8').split('\n').filter(Boolean)),
    rows: await sql('select * from model_calls'),
    costUsd: (await sql('select trim_scale(coalesce(sum(cost_usd), 0)) as usd from model_calls'))[0].usd,
    runs: await sql('select * from runs order by due_at'),
    takeovers: await sql('select * from chaos.takeovers'),
    launcherSaid: stack.launcher.stderr,
  };
}
