import { Id, InTurn, Nothing, rpc } from '@muster/contracts';
import { z } from 'zod';
import { AgentModels } from '../contract/outside.ts';
import { AgentAccess, Segment, SegmentRequest, SignInMethod, SignInState } from '../contract/values.ts';

/** Answered by the one runner that is named. A null means "not yet": ask again. */
export const outsideAgentsRpc = {
  readSegment: rpc(
    'read-segment',
    InTurn.extend({ epoch: z.int(), ...SegmentRequest.shape }),
    Segment.or(z.object({ isFenced: z.literal(true) })).nullable(),
  ),
  agentModels: rpc('agent-models', AgentAccess, AgentModels.nullable()),
  signInMethods: rpc('sign-in-methods', AgentAccess, z.object({ methods: z.array(SignInMethod) }).nullable()),
  /** With a method, it begins anew. */
  signIn: rpc(
    'sign-in',
    z.object({ access: AgentAccess, method: z.string().optional(), input: z.string().optional(), offset: z.int() }),
    SignInState,
  ),
  /** Removes an outside agent's home folders, or one person's. */
  forgetAgent: rpc('forget-agent', z.object({ id: Id, userId: Id.optional() }), Nothing.nullable()),
};
