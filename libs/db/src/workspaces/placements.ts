import type { Placement } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { prepared, type Value } from '../prepared.ts';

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

  /** Gives the copy to this runner, unless a live one has it. */
  async offer(copyId: string, runner: string): Promise<void> {
    await sql`
      insert into working_copies as c (id, runner, generation) values (${copyId}, ${runner}, 1)
      on conflict (id) do update set runner = excluded.runner, generation = c.generation + 1
      where exists (select from dead_runners d where d.id = c.runner)`.execute(this.db);
  }

  /** The same, for a copy that has had a runner before. Returns the runner that has it then, if any does. */
  async handOn(copyId: string, runner: string): Promise<string | undefined> {
    const hadOne = await this.db.selectFrom('workingCopies').select('id').where('id', '=', copyId).executeTakeFirst();
    if (hadOne) await this.offer(copyId, runner);
    return (await this.find(copyId))?.runner;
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
