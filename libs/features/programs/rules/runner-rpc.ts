import { Id, Nothing, rpc } from '@muster/contracts';
import { z } from 'zod';
import { CatalogTool, ProgramInput, ProgramOutput, ProgramStart } from './values.ts';

export const AdvanceRequest = z.object({
  /** The same while a worker polls for one answer. */
  requestId: Id,
  workspaceId: Id,
  sessionId: Id,
  epoch: z.int(),
  callId: Id,
  catalog: z.object({ id: z.string(), tools: z.array(CatalogTool).optional() }),
  /** With it, a fresh isolate takes the inputs. Without, the one that has had `from` inputs does. */
  start: ProgramStart.optional(),
  from: z.int(),
  inputs: z.array(ProgramInput),
  remainingMs: z.number().optional(),
});
export type AdvanceRequest = z.infer<typeof AdvanceRequest>;

/** One output for each input, up to the first that ends the program. */
export const AdvanceReply = z.union([
  z.object({ outputs: z.array(ProgramOutput) }),
  z.object({ needs: z.enum(['replay', 'catalog']) }),
]);
export type AdvanceReply = z.infer<typeof AdvanceReply>;

/** Answered by the one runner that is named. A null means "not yet": ask again. */
export const programsRpc = {
  advanceProgram: rpc(
    'advance-program',
    AdvanceRequest,
    AdvanceReply.or(z.object({ isFenced: z.literal(true) })).nullable(),
  ),
  freeProgram: rpc('free-program', z.object({ sessionId: Id, epoch: z.int() }), Nothing),
};
