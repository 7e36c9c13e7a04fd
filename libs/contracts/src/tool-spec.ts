import type { z } from 'zod';
import type { Tier } from './values.ts';

/** What the worker and the model know of a tool. Its handler lives with the runner. */
export interface ToolSpec<Arguments = unknown> {
  name: string;
  description: string;
  arguments: z.ZodType<Arguments>;
  tier: Tier;
  /** Running it twice does no harm, so it runs again if a crash hides its outcome. */
  repeatable: boolean;
  /** The paths that the call would write, for the gate to judge. */
  writes?(args: Arguments): string[];
}
