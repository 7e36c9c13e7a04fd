import type { Notices } from '@muster/blobs';
import type { ServiceName } from '@muster/contracts';
import type { Bus } from './bus.ts';
import { subjects } from './subjects.ts';

/** Notices that a lost connection does not lose: the sender repeats them, and a listener is told that it was away. */
class ChangeNotices implements Notices {
  private readonly unconfirmed = new Map<string, object>();

  /** A notice goes to all of `to`, and this process listens on `own`. */
  constructor(
    private readonly bus: Bus,
    private readonly to: readonly string[],
    private readonly own: string,
  ) {
    bus.on('reconnect', () => {
      for (const id of [...this.unconfirmed.keys()]) void this.announce(id);
    });
  }

  async announce(id: string): Promise<void> {
    const sent = {};
    this.unconfirmed.set(id, sent);
    for (const subject of this.to) this.bus.publish(subject, id);
    if ((await this.bus.roundTrip()) && this.unconfirmed.get(id) === sent) this.unconfirmed.delete(id);
  }

  listen(onChange: (id?: string) => void): void {
    this.bus.subscribe(this.own, (id) => onChange(id));
    this.bus.on('disconnect', () => onChange());
    this.bus.on('reconnect', () => onChange());
  }
}

/** From gateways and workers to runners. */
export const savedFileNotices = (bus: Bus): Notices =>
  new ChangeNotices(bus, [subjects.savedFilesChanged], subjects.savedFilesChanged);

/** From runners to the services that mask. */
export const fileSecretNotices = (bus: Bus, service: ServiceName): Notices =>
  new ChangeNotices(
    bus,
    [subjects.fileSecretsChanged('gateway'), subjects.fileSecretsChanged('agent-worker')],
    subjects.fileSecretsChanged(service),
  );
