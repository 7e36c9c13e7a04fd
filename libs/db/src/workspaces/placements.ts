import type { LastPlacement, Placement } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { prepared, type Value } from '../prepared.ts';

/** It is in `dead_runners` from the start. */
const NO_RUNNER = '00000000-0000-0000-0000-000000000000';

const livePlacement = prepared((db, copyId: Value<string>) =>
  db
    .selectFrom('workingCopies')
    .select(['runner', 'generation'])
    .where('id', '=', copyId)
    .where(sql<boolean>`not exists (select from dead_runners d where d.id = runner)`),
);

/** Which runner has each working copy, and which runners are dead for good. */
export class Placements {
  constructor(private readonly db: Db) {}

  /** Undefined if the copy has no runner, or a dead one. */
  async find(copyId: string): Promise<Placement | undefined> {
    return (await livePlacement(this.db, copyId))[0];
  }

  /** Undefined if the copy has never had a runner. */
  async last(copyId: string): Promise<LastPlacement | undefined> {
    const { rows } = await sql<LastPlacement>`
      select runner, generation, disk,
        (select extract(epoch from now() - recorded_at)::float8 * 1000 from dead_runners d where d.id = runner) as dead_for_ms
      from working_copies where id = ${copyId}`.execute(this.db);
    return rows[0];
  }

  /** Gives the copy to this runner. Undefined if a live one has it, or this one is dead. */
  async offer(copyId: string, { runner, disk }: { runner: string; disk: string }): Promise<Placement | undefined> {
    const { rows } = await sql<Placement>`
      insert into working_copies as c (id, runner, disk, generation) select ${copyId}::uuid, ${runner}::uuid, ${disk}::uuid, 1
      where not exists (select from dead_runners where id = ${runner})
      on conflict (id) do update set runner = excluded.runner, disk = excluded.disk, generation = c.generation + 1
      where exists (select from dead_runners d where d.id = c.runner)
      returning runner, generation`.execute(this.db);
    return rows[0];
  }

  /** Takes a copy from a live runner. Only for one that cannot open the copy, so that nothing runs in it. */
  async release(copyId: string, runner: string): Promise<void> {
    await this.db
      .updateTable('workingCopies')
      .set({ runner: NO_RUNNER })
      .where((eb) => eb.and({ id: copyId, runner }))
      .execute();
  }

  async isDead(runner: string): Promise<boolean> {
    return (await this.deadAmong([runner])).length > 0;
  }

  async deadAmong(runners: readonly string[]): Promise<string[]> {
    const dead = await this.db.selectFrom('deadRunners').select('id').where('id', 'in', runners).execute();
    return dead.map(({ id }) => id);
  }

  async recordDead(runner: string): Promise<void> {
    await this.db
      .insertInto('deadRunners')
      .values({ id: runner })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
