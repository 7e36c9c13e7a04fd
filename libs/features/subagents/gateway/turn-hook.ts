import type { Db, Policies } from '@muster/db';
import { allRoles } from '@muster/db';
import type { TurnHook } from '@muster/features/sessions/gateway';
import { steerChildren } from '../queries/steering.ts';
import { flowOf } from './flows.ts';

/** Gives a turn its flow, and passes a steer on to its children. */
export const subagentTurnHook = (db: Db, policies: Policies): TurnHook => ({
  flow: async ({ view, choice, body }) => flowOf({ db, view, choice, roles: await policies.cached(allRoles) }, body),
  steered: steerChildren,
});
