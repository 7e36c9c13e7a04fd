import { Refusal } from '@muster/contracts';
import type { Db, Sealer } from '@muster/db';
import { type Call, type PolicyChanges, unlessStale } from '@muster/gateway-kit';
import { patternProblem } from '@muster/policy';
import type { environmentRoutes, Secret } from '../contract/environments.ts';
import { findSecret, lockSecrets, putSecret } from '../queries/secrets.ts';

export class EnvironmentsService {
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly changes: PolicyChanges,
  ) {}

  async putSecret(call: Call<typeof environmentRoutes.putSecret>): Promise<Secret> {
    const { workspace, params, body } = call;
    const problem = body.commands.map(patternProblem).find(Boolean);
    if (problem) throw new Refusal('invalid_request', `commands: one ${problem}.`);
    const secret = { workspaceId: workspace.id, name: params.secretName, ...body };
    const current = (tx: Db) => lockSecrets(tx, workspace.id).then(() => findSecret(tx, workspace.id, secret.name));
    return this.changes.after(unlessStale(this.db, call, current, (db) => putSecret(db, this.sealer, secret)));
  }
}
