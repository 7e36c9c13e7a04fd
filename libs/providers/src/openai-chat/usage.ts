import type { Usage } from '@muster/contracts';
import { z } from 'zod';

const Count = z.int().min(0).max(1e12).optional().catch(undefined);
const details = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).optional().catch(undefined);

const ChatUsage = z.object({
  prompt_tokens: Count,
  completion_tokens: Count,
  total_tokens: Count,
  cached_tokens: Count,
  prompt_cache_hit_tokens: Count,
  prompt_tokens_details: details({ cached_tokens: Count, cache_write_tokens: Count }),
  completion_tokens_details: details({ reasoning_tokens: Count }),
});

/** Turns Chat's overlapping counts into five that do not overlap. Null if they are missing. */
export function readUsage(reported: unknown): Usage | null {
  const usage = ChatUsage.safeParse(reported).data;
  if (usage?.prompt_tokens === undefined || usage.completion_tokens === undefined) return null;
  const { prompt_tokens: prompt, completion_tokens: completion, prompt_tokens_details: parts } = usage;

  const cacheRead = Math.min(parts?.cached_tokens ?? usage.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0, prompt);
  const cacheWrite = Math.min(parts?.cache_write_tokens ?? 0, prompt - cacheRead);
  const inputs = { input: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite };

  // xAI and Gemini count reasoning outside the completion, which only the total shows.
  const outside = (usage.total_tokens ?? 0) - prompt - completion;
  if (outside > 0) return { ...inputs, output: completion, reasoning: outside };
  const reasoning = Math.min(usage.completion_tokens_details?.reasoning_tokens ?? 0, completion);
  return { ...inputs, output: completion - reasoning, reasoning };
}
