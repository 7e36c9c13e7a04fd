import { Id, McpAccess, McpKnown, McpListing, McpNews, Nothing, PlacedCopy, rpc, Withheld } from '@muster/contracts';
import { z } from 'zod';
import { UnpackedSkill } from '../contract/skill-files.ts';

/** `rest` is what a person typed after the prompt's name. */
export const PromptWanted = z.object({ name: z.string(), rest: z.string() });
export type PromptWanted = z.infer<typeof PromptWanted>;

export const PromptAnswer = z.union([z.object({ text: z.string() }), z.object({ problem: z.string() })]);
export type PromptAnswer = z.infer<typeof PromptAnswer>;

export const Probed = McpNews.extend({ prompt: PromptAnswer.optional() });
export type Probed = z.infer<typeof Probed>;

/** Answered by any worker, for a gateway whose gate has allowed it. */
export const getPromptRpc = rpc(
  'get-prompt',
  z.object({ sessionId: Id, userId: Id, serverId: Id, prompt: PromptWanted, withheld: Withheld }),
  PromptAnswer,
);

/** Answered by the one runner that is named. A null means "not yet": ask again. */
export const extensionsRpc = {
  /** Starts a server, lists it, gets the prompt if one is wanted, and stops it. A stdio server can read the copy, if there is one. */
  probeServer: rpc(
    'probe-server',
    z.object({
      requestId: Id,
      access: McpAccess,
      copy: PlacedCopy.optional(),
      withheld: Withheld,
      prompt: PromptWanted.optional(),
    }),
    Probed.nullable(),
  ),
  /** Of those that the session has open, the ones whose listings have changed. */
  changedServers: rpc(
    'changed-servers',
    z.object({ sessionId: Id, servers: z.array(McpKnown) }),
    z.array(z.object({ key: z.string(), listing: McpListing })),
  ),
  /** Removes the home folders of a server that is gone. */
  forgetServer: rpc('forget-server', z.object({ id: Id }), Nothing),
};

/** Answered by any runner. */
export const anyRunnerExtensionsRpc = {
  unpackSkills: rpc('unpack-skills', z.object({ blob: Id }), z.array(UnpackedSkill)),
};
