import type { Bus } from '@muster/bus';
import { type CustomTransportStrategy, Server } from '@nestjs/microservices';

type BusEvents = { reconnect: () => void; disconnect: () => void; fault: (error: unknown) => void };

/**
 * Nest's transport over the service's one connection. Nest's own for NATS opens a second connection, and takes a
 * subscription, a stream and a second encoding for each request.
 */
export class BusServer extends Server<BusEvents, 'connected' | 'disconnected'> implements CustomTransportStrategy {
  private readonly cleanUps: (() => void)[] = [];
  private isClosed = false;

  constructor(
    private readonly bus: Bus,
    private readonly queue: string,
  ) {
    super();
  }

  listen(ready: () => void): void {
    const { bus } = this;
    for (const [subject, handle] of this.getHandlers()) {
      const answer = async (envelope: string, replyTo: string | undefined): Promise<void> => {
        const reply: unknown = await handle(envelope);
        if (replyTo && !this.isClosed && typeof reply === 'string') bus.publish(replyTo, reply);
      };
      this.cleanUps.push(bus.subscribe(subject, (envelope, { reply }) => void answer(envelope, reply), this.queue));
    }
    const reportStatus = (): void => this._status$.next(bus.link.up ? 'connected' : 'disconnected');
    this.on('disconnect', reportStatus);
    this.on('reconnect', reportStatus);
    reportStatus();
    ready();
  }

  /** Takes no more requests, and leaves those under way unanswered. The connection stays open. */
  close(): void {
    this.isClosed = true;
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
  }

  on<Event extends keyof BusEvents>(event: Event, listener: BusEvents[Event]): void {
    this.bus.on<keyof BusEvents>(event, listener);
    this.cleanUps.push(() => this.bus.off<keyof BusEvents>(event, listener));
  }

  unwrap<Connection>(): Connection {
    return this.bus.connection as Connection;
  }
}
