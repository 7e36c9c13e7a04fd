import { z } from 'zod';
import { noNul, spec } from '../spec.ts';

export const DEFAULT_TIMEOUT_MS = 120_000;

export const bashSpec = spec({
  name: 'bash',
  description:
    'Run a bash command in /workspace, and get its output and exit code. Each call starts a new shell with no input ' +
    'and no network, and whatever it leaves running is ended: start a server and use it within one command. ' +
    'Of long output you get the start and the end.',
  tier: 'exec',
  repeatable: false,
  arguments: z.strictObject({
    command: z
      .string()
      .min(1)
      .max(1_000_000)
      .refine(...noNul),
    timeout_ms: z.int().min(1).max(3_600_000).optional().describe(`${DEFAULT_TIMEOUT_MS} by default`),
    run_in_background: z.boolean().optional().describe('Not available on this server'),
  }),
});
