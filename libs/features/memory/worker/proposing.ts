import type { DraftOf } from '@muster/contracts';
import { type Db, isOwnAndPrivate, type Policies } from '@muster/db';
import { admitPersonalMemory } from '@muster/features/sessions/queries';
import type { SkipReason } from '../contract/values.ts';
import { type Proposal, type Proposed, proposeMemory } from '../queries/entries.ts';

const REASONS: Record<Proposed['status'], SkipReason> = {
  active: 'duplicate',
  proposed: 'waiting',
  declined: 'declined',
};

/** The event is given each time that the same turn proposes it, since the first may never have been stored. */
export async function propose(
  { db, policies }: { db: Db; policies: Policies },
  proposal: Proposal & { sessionId: string },
): Promise<DraftOf<'memory.proposed' | 'memory.skipped'>> {
  const { turnId, sessionId, userId, source, scope, kind } = proposal;
  const text = (await policies.masker(proposal)).mask(proposal.text);
  // Those who read a shared session must not learn what a person's own memory holds.
  const mayCompare = scope !== 'personal' || (await isOwnAndPrivate(db, sessionId, userId));
  const proposed = await proposeMemory(db, { ...proposal, text }, mayCompare);
  const about = { turnId, source, scope, kind, text };
  if (!proposed) return { type: 'memory.skipped', ...about, reason: 'full' };
  if (proposed.isOwn) {
    if (scope === 'session') policies.forget();
    return { type: 'memory.proposed', ...about, memoryId: proposed.id };
  }
  if (scope === 'personal' && source !== 'extraction') await admitPersonalMemory(db, sessionId);
  return { type: 'memory.skipped', ...about, memoryId: proposed.id, reason: REASONS[proposed.status] };
}
