import { z } from 'zod';

export const AgentName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'must be up to 40 letters, digits and dashes, such as opencode');

export const Execution = z.enum(['host', 'external']).meta({
  description: "For an outside agent's call. `host` passed the gate. `external` is only the agent's own report.",
});
