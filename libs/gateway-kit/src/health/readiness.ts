import type { Envelopes, RunnerClient } from '@muster/bus';
import { subjects } from '@muster/bus';
import { Refusal, workerRpc } from '@muster/contracts';
import type { Db } from '@muster/db';
import { ping } from '@muster/db';

const PING_MS = 2000;
const REPLICA_TRIES = 20;

/** Any replica may answer. One that is stopping says nothing of the others. */
async function requireLiveReplica(
  service: string,
  ask: () => Promise<{ isDraining: boolean } | undefined>,
): Promise<void> {
  for (let tries = 0; tries < REPLICA_TRIES; tries++) {
    const answer = await ask();
    if (!answer) throw new Refusal('unavailable', `No ${service} answers.`);
    if (!answer.isDraining) return;
  }
  throw new Refusal('unavailable', `The ${service} is stopping.`);
}

export async function checkReadiness(db: Db, envelopes: Envelopes, runners: RunnerClient): Promise<void> {
  const pingWorker = () => envelopes.request(subjects.anyWorker(workerRpc.ping), workerRpc.ping, {}, PING_MS);
  await Promise.all([
    requireLiveReplica('agent-worker', pingWorker),
    requireLiveReplica('tool-runner', () =>
      runners.hello().then((found) => found && { isDraining: found.status !== 'serving' }),
    ),
    ping(db, PING_MS),
  ]);
}
