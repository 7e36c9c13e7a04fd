import { Id } from '@muster/contracts';
import { z } from 'zod';

/** Whose an MCP server or a skill is. With neither, it is the team's. */
export const Owner = z.object({
  workspaceId: Id.nullable(),
  userId: Id.nullable().meta({ description: "It is this person's own, for their private sessions" }),
});
export type Owner = z.infer<typeof Owner>;

export const ShadowedBy = z.array(Owner.extend({ id: Id })).meta({
  description:
    'Those of the same name that are used in its place, wherever they apply. Only ones that the caller may see.',
});
export type ShadowedBy = z.infer<typeof ShadowedBy>;

export const OwnerChoice = z.strictObject({
  workspaceId: Id.optional().meta({ description: 'For this workspace. Its owners may.' }),
  team: z.boolean().optional().meta({ description: 'For every workspace. Admins may.' }),
  personal: z.boolean().optional().meta({ description: "For the caller's private sessions" }),
});
export type OwnerChoice = z.infer<typeof OwnerChoice>;

export const ownerKindOf = ({ workspaceId, userId }: Owner): 'personal' | 'workspace' | 'team' =>
  userId ? 'personal' : workspaceId ? 'workspace' : 'team';

export const ImportProblem = z.object({
  name: z.string(),
  detail: z.string(),
  needsReplace: z.boolean().optional().meta({ description: 'It would go in with `replace`' }),
});
export type ImportProblem = z.infer<typeof ImportProblem>;
