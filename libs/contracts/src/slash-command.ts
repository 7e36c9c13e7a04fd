import { z } from 'zod';

export const SlashCommand = z
  .object({
    name: z.string().meta({ description: 'Without the slash' }),
    description: z.string(),
    argumentHint: z.string(),
    source: z
      .enum(['built_in', 'file', 'mcp', 'skill'])
      .meta({ description: 'Of two with one name, the earlier wins' }),
    path: z.string().optional().meta({ description: "If it is in the workspace's files" }),
    problem: z.string().optional().meta({ description: 'Why it cannot be used' }),
  })
  .meta({ id: 'SlashCommand' });
export type SlashCommand = z.infer<typeof SlashCommand>;
