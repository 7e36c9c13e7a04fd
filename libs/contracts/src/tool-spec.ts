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
  /** Its only argument is `input`, a text, which models that can may write as it is and not inside JSON. */
  takesText?: true;
  /** The paths that the call would write, for the gate to judge. */
  writes?(args: Arguments): string[];
}
