import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError } from '@nats-io/transport-node';
import type { Bus } from './bus.ts';

const REPLY_MS = 1000;
/** Longer than a client waits before it connects again, and than a server that is stopping takes to close all its clients. */
const ASK_AGAIN_MS = 400;
/** After an outage, clients come back one by one. */
const SETTLE_MS = 8000;

/**
 * Tells a process that has ended from one that is busy or paused, whose connection to NATS stays open. A server says at
 * once that nobody listens on a subject. That shows an end only if it comes from the very server that the process was
 * connected to, so it is never taken from a server that has restarted, or from another of a cluster.
 */
export class Presence {
  private unsettledUntil = 0;

  constructor(private readonly bus: Bus) {
    const unsettle = (): void => {
      this.unsettledUntil = performance.now() + SETTLE_MS;
    };
    bus.on('disconnect', unsettle).on('reconnect', unsettle);
  }

  /** The id of this process's server, which is new at each of its starts. Null if there is none, or it is sending its clients away. */
  get server(): string | null {
    const { link, connection } = this.bus;
    return link.up && connection.info && !connection.info.ldm ? connection.info.server_id : null;
  }

  /** Whether the process that listened on `subject` at `server` has closed its connection. False in any doubt. */
  async hasLeft(subject: string, server: string | null): Promise<boolean> {
    if (!(await this.isUnheard(subject, server))) return false;
    await sleep(ASK_AGAIN_MS);
    return this.isUnheard(subject, server);
  }

  private async isUnheard(subject: string, server: string | null): Promise<boolean> {
    const canJudge = (): boolean =>
      server !== null && server === this.server && performance.now() > this.unsettledUntil;
    if (!canJudge()) return false;
    const outcome: unknown = await this.bus.connection
      .request(subject, '', { timeout: REPLY_MS })
      .catch((error) => error);
    return outcome instanceof RequestError && outcome.isNoResponders() && canJudge();
  }
}
