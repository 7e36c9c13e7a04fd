import { Environment, Id, InSession, Nothing, rpc, SecretValues, Toolchain } from '@muster/contracts';
import { z } from 'zod';
import { Interpreters, NewToolchain, SetupWay } from '../contract/values.ts';

/** Answered by the one runner that is named. A null means "not yet": ask again. */
export const environmentsRpc = {
  /** No way means that the copy is set up. */
  setupDue: rpc(
    'setup-due',
    InSession.extend({ secrets: SecretValues }),
    z.object({ way: SetupWay.optional() }).nullable(),
  ),
  addToolchain: rpc('add-toolchain', NewToolchain, Toolchain),
  /** Another runner has added or removed one. */
  syncToolchains: rpc('sync-toolchains', Nothing, Nothing),
  resetSetup: rpc('reset-setup', z.object({ workspaceId: Id }), Nothing),
};

/** Answered by any runner. */
export const anyRunnerEnvironmentsRpc = {
  removeToolchain: rpc('remove-toolchain', z.object({ name: z.string() }), Nothing),
  findInterpreters: rpc('find-interpreters', Environment, Interpreters),
};
