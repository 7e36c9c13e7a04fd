import { CheckResult, RefusedCall } from '@muster/contracts';
import { z } from 'zod';

export const RunStatus = z.enum([
  'running',
  'done',
  'failed',
  'blocked',
  'skipped',
  'missed',
  'queued',
  'filtered',
  'refused',
]);
export type RunStatus = z.infer<typeof RunStatus>;

export const RunTrigger = z.enum(['timer', 'manual', 'catch_up', 'event', 'test']);
export type RunTrigger = z.infer<typeof RunTrigger>;

export const RunCause = z.enum([
  'late',
  'busy',
  'no_rights',
  'no_model',
  'turn_failed',
  'cancelled',
  'session_deleted',
  'checks_failed',
  'no_work',
  'refused',
  'tool_missing',
  'out_of_steps',
  'cut_short',
  'filter',
  'paused',
  'queue_full',
  'too_large',
  'unreadable',
  'unreachable',
  'stranger',
]);
export type RunCause = z.infer<typeof RunCause>;

export const Verdicts = z
  .object({
    allowed: z.int().meta({ description: "The model's calls that the gate let run" }),
    refused: z.array(RefusedCall).meta({ description: 'The first 50, less those that were done later after all' }),
    unknown: z.int().meta({ description: 'Calls whose outcome a crash has hidden' }),
    checks: z.array(CheckResult),
  })
  .meta({ id: 'Verdicts' });
export type Verdicts = z.infer<typeof Verdicts>;
