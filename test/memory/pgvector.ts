import { delimiter } from 'node:path';
import { fromCondaForge } from '@muster/testkit';

/** The `env` in which the launcher finds a Postgres that has pgvector, or the `obstacle` to having one. */
export async function withPgvector() {
  const { bin, obstacle } = await fromCondaForge('pgvector', ['postgresql', 'pgvector>=0.8']);
  return bin ? { env: { PATH: bin + delimiter + process.env.PATH } } : { obstacle };
}
