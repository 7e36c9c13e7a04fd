import { sql } from 'kysely';
import type { Db } from './database.ts';

export type LedService = 'gateway' | 'agent-worker';

/** Takes or keeps the lead among a service's replicas, for `seconds` from now. False while another replica has it. */
export async function takeLead(db: Db, service: LedService, holder: string, seconds: number): Promise<boolean> {
  const { numAffectedRows } = await sql`
    update leaders set holder = ${holder}, held_until = now() + make_interval(secs => ${seconds})
    where service = ${service} and (holder = ${holder} or held_until <= now())`.execute(db);
  return Boolean(numAffectedRows);
}
