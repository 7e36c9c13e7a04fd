import { FoundSkill, Id, Nothing, rpc, Tier } from '@muster/contracts';
import { z } from 'zod';

/** Answered by any worker. */
export const extensionsWorkerRpc = {
  /** What it finds is stored with the server. */
  checkServer: rpc('check-server', z.object({ serverId: Id, userId: Id }), Nothing),
  plugins: rpc(
    'plugins',
    Nothing,
    z.object({ tools: z.array(z.object({ name: z.string(), tier: Tier })), skills: z.array(FoundSkill) }),
  ),
};
