import { type Envelopes, subjects } from '@muster/bus';
import { Refusal, type Rpc, type User } from '@muster/contracts';
import type { z } from 'zod';

const REPLY_MS = 10_000;

/** Admins see everyone's usage, and others their own. */
export function ownUnlessAdmin<Filter extends { userId?: string | undefined }>(user: User, filter: Filter): Filter {
  if (user.role === 'admin') return filter;
  if (filter.userId && filter.userId.toLowerCase() !== user.id)
    throw new Refusal('forbidden', "userId: only an admin may see another user's usage.");
  return { ...filter, userId: user.id };
}

export class LedgerClient {
  constructor(private readonly envelopes: Envelopes) {}

  ask<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
  ): Promise<z.output<Reply>> {
    return this.envelopes.request(subjects.ledger(rpc), rpc, request, REPLY_MS);
  }
}
