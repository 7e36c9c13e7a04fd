import type { Subscription } from '@nats-io/transport-node';
import type { Bus } from './bus.ts';
import { subjects } from './subjects.ts';

/** Tells the session's owner, or else any worker with room. It may be lost: heartbeats and the sweep find the input. */
export function wake(bus: Bus, sessionId: string, owner: string | null): void {
  bus.publish(owner ? subjects.input(owner) : subjects.wake, sessionId);
}

export interface WakeHandler {
  hasRoom(): boolean;
  take(sessionId: string): void;
}

/** A worker's share of the wake-ups. The workers that have room form a queue group, and NATS gives each message to one. */
export class WakeUps {
  private subscription: Subscription | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly handler: WakeHandler,
  ) {
    bus.on('reconnect', () => this.followRoom());
  }

  /** Joins the group or leaves it. Call it when the worker's room may have changed. */
  followRoom(): void {
    const { connection } = this.bus;
    if (!this.handler.hasRoom()) {
      // Unlike unsubscribing, it still delivers what is on its way. It fails only when the connection is lost.
      this.subscription?.drain().catch(() => {});
      this.subscription = undefined;
    } else if (!connection.isClosed()) {
      this.subscription ??= connection.subscribe(subjects.wake, {
        queue: 'workers',
        callback: (error, message) => (error ? void this.bus.emit('fault', error) : this.receive(message.string())),
      });
    }
  }

  private receive(sessionId: string): void {
    // This goes out after the worker has left the group, so it reaches another.
    if (this.handler.hasRoom()) this.handler.take(sessionId);
    else wake(this.bus, sessionId, null);
    this.followRoom();
  }
}
