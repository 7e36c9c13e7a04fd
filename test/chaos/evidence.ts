import fs from 'node:fs';
import { join } from 'node:path';
import { TestSession } from '@muster/testkit';
import { query } from '../support.ts';

/**
 * Postgres itself notes each takeover: the last heartbeat of the worker that lost the session, since when any other has
 * been beating, and when the session began again, which on probation is later than its claim.
 */
export const watchTakeovers = (stack) =>
  query(
    stack.run.databaseUrl,
    `create schema chaos;
    create table chaos.takeovers (id uuid, epoch int, lost_at timestamptz, other_since timestamptz, taken_at timestamptz, primary key (id, epoch));
    create function chaos.note() returns trigger language plpgsql security definer as $$ begin
      insert into chaos.takeovers select new.id, new.epoch, seen_at,
        (select min(steady_since) from workers where id <> old.owner and seen_at > now() - interval '4 s'), clock_timestamp()
      from workers where id = old.owner and new.epoch > old.epoch;
      update chaos.takeovers set taken_at = clock_timestamp() where id = new.id and epoch = new.epoch;
      return null;
    end $$;
    create trigger takeover after update on sessions for each row
      when (old.owner is not null and new.owner is not null and (new.epoch > old.epoch or new.strikes > old.strikes)) execute function chaos.note()`,
  );

/** Every runner loses its disk first, so what is read is what the bucket has. */
async function effectsInBucket(stack) {
  await Promise.all(stack.runners.map((host) => host.wipe()));
  const sessions = await query(
    stack.run.databaseUrl,
    `select distinct on (c.id) s.id from working_copies c
      join sessions s on c.id in (s.id, s.workspace_id) and s.parent_id is null`,
  );
  const texts = [];
  for (const { id } of sessions) texts.push((await new TestSession(stack.admin, id).file('effects')) ?? '');
  return texts;
}

const effectsOnDisk = ({ dataDir }) =>
  fs.globSync('copies/*/files/effects', { cwd: dataDir }).map((file) => fs.readFileSync(join(dataDir, file), 'utf8'));

/** What the tables and the working copies hold. */
export async function readEvidence(stack) {
  const sql = (text) => query(stack.run.databaseUrl, text);
  const sessions = await sql('select id, last_seq from sessions');
  const logs = new Map(sessions.map(({ id }) => [id, []]));
  for (const { session_id, seq, payload } of await sql('select * from events order by seq'))
    logs.get(session_id).push({ ...JSON.parse(payload), seq });
  const effects = stack.runners ? await effectsInBucket(stack) : effectsOnDisk(stack);
  return {
    logs,
    sharesDisk: !stack.runners,
    lastSeqs: new Map(sessions.map(({ id, last_seq }) => [id, last_seq])),
    effects: effects.flatMap((text) => text.split('\n').filter(Boolean)),
    rows: await sql('select * from model_calls'),
    costUsd: (await sql('select trim_scale(coalesce(sum(cost_usd), 0)) as usd from model_calls'))[0].usd,
    deadRunners: new Map(
      (await sql('select * from dead_runners')).map(({ id, recorded_at }) => [id, recorded_at.getTime()]),
    ),
    // One whose claim has ended is taken back by the next call that wants it.
    slots: await sql(
      'select holder from provider_slots p join sessions s on s.id = holder and s.epoch = p.epoch and owner is not null',
    ),
    runs: await sql('select * from runs order by due_at'),
    takeovers: await sql('select * from chaos.takeovers'),
    launcherSaid: stack.launcher.stderr,
  };
}
