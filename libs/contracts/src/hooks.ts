import { z } from 'zod';

export const HookPoint = z.enum(['before_model', 'after_model', 'before_tool', 'after_tool', 'turn_end']);
export type HookPoint = z.infer<typeof HookPoint>;

export const RequestRewrite = z
  .object({
    system: z.string().max(200_000).meta({ description: 'In place of the system prompt' }),
    tools: z.array(z.string()).max(10_000).meta({ description: "Of the turn's tools, only these are offered" }),
    replace: z
      .array(z.tuple([z.string().min(1).max(100_000), z.string().max(100_000)]))
      .meta({ description: "Each text and its stand-in, in all messages but the model's own" }),
  })
  .partial()
  .meta({ id: 'RequestRewrite' });
export type RequestRewrite = z.infer<typeof RequestRewrite>;
