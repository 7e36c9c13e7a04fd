import type { Loopback } from '@muster/sandbox';
import type { Confinement } from './confinement.ts';

/** A session has one network for all its commands while any of them runs in the background. Otherwise none is needed. */
export class Loopbacks {
  private readonly bySession = new Map<string, { opening: Promise<Loopback | undefined>; users: number }>();

  constructor(private readonly confinement: Confinement) {}

  async join(sessionId: string, open: boolean): Promise<(Disposable & { loopback: Loopback | undefined }) | undefined> {
    const shared =
      this.bySession.get(sessionId) ?? (open ? { opening: this.confinement.openLoopback(), users: 0 } : undefined);
    if (!shared) return undefined;
    this.bySession.set(sessionId, shared);
    shared.users++;
    const leave = (loopback?: Loopback): void => {
      if (--shared.users > 0) return;
      this.bySession.delete(sessionId);
      loopback?.close();
    };
    const loopback = await shared.opening.catch((error) => {
      leave();
      throw error;
    });
    return { loopback, [Symbol.dispose]: () => leave(loopback) };
  }
}
