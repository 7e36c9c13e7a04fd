import type { Claim, Db } from '@muster/db';
import { LRUCache } from 'lru-cache';
import { findAnyPeer } from '../queries/peers.ts';

/** A peer that one session has serves the person's next sessions too, which spares their first steps a query. */
export class KnownPeers {
  private readonly found = new LRUCache<string, string>({ max: 10_000, ttl: 60_000 });

  constructor(private readonly db: Db) {}

  /** It only decides whether a tool is offered, so a peer that has just gone does no harm. */
  async hasAny({ sessionId, ancestors, copy, prefetched }: Claim, userId: string): Promise<boolean> {
    const rootId = ancestors[0] ?? sessionId;
    const key = prefetched?.allowed && `${copy.workspaceId} ${userId} ${prefetched.allowed.isOwnAndPrivate}`;
    const known = key && this.found.get(key);
    if (known && known !== rootId) return true;
    const peerId = await findAnyPeer(this.db, { sessionId: rootId, userId });
    if (key && peerId) this.found.set(key, peerId);
    return peerId !== undefined;
  }
}
