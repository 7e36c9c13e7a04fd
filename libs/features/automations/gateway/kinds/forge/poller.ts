import { Refusal } from '@muster/contracts';
import type { Db, Policies, Sealer } from '@muster/db';
import type { PullFollowers } from '@muster/features/workspaces/gateway';
import { forgeOfWorkspace } from '@muster/features/workspaces/queries';
import { ForgeError, type ForgeEvent } from '@muster/forges';
import type { AddressGuard, Logger } from '@muster/service-kit';
import { arrivalOf, type ForgeTrigger, idOf } from '../../../queries/forge/arrivals.ts';
import { kindsFor } from '../../../queries/forge/causes.ts';
import { moveCursor, type Polled, postponePoll, takeDuePolls } from '../../../queries/forge/settings.ts';
import { type Arrival, isSettled } from '../../../queries/receiving.ts';
import { findReceiver, noteConnection } from '../../../queries/triggers.ts';
import { filtered } from '../../../rules/payload.ts';
import type { ReceivingService } from '../../receiving.service.ts';

const AT_ONCE = 10;

/** An issue that has been deleted must not hold the cursor back for ever. */
const arrivalOrGone = (trigger: ForgeTrigger, event: ForgeEvent): Promise<Arrival> =>
  arrivalOf(trigger, event).catch((error) =>
    error instanceof ForgeError && [404, 410].includes(error.httpStatus ?? 0)
      ? { trigger: 'event', eventId: idOf(event), admission: filtered('The forge no longer has it.') }
      : Promise.reject(error),
  );

/** Asks each trigger's forge what has happened. The cursor moves only once all of that is stored. */
export class ForgePoller {
  private readonly underWay = new Set<string>();

  constructor(
    readonly db: Db,
    readonly sealer: Sealer,
    readonly guard: AddressGuard,
    private readonly policies: Policies,
    private readonly receiving: ReceivingService,
    private readonly followers: PullFollowers,
    private readonly logger: Logger,
  ) {}

  /** It does not wait for them, so that a forge that hangs holds no other up. */
  async startDue(): Promise<void> {
    for (const polled of await takeDuePolls(this.db, AT_ONCE - this.underWay.size, [...this.underWay])) {
      const { scheduleId } = polled;
      this.underWay.add(scheduleId);
      this.poll(polled)
        .catch((error) => this.noteFailure(scheduleId, error))
        .catch((err) => this.logger.warn({ scheduleId, err }, 'a poll is left for another try'))
        .finally(() => this.underWay.delete(scheduleId));
    }
  }

  private async poll(settings: Polled): Promise<void> {
    const { db, policies } = this;
    const followers = this.followers.entries;
    const { scheduleId } = settings;
    const receiver = await findReceiver(db, scheduleId);
    if (!receiver) return;
    using opened = await forgeOfWorkspace(this, receiver.workspaceId);
    const { forge } = opened;
    const { events, cursor } = await forge.poll(settings.cursor ?? undefined, kindsFor(settings));
    await noteConnection(db, scheduleId);
    for (const event of events) {
      if (await isSettled(db, scheduleId, idOf(event))) continue;
      const arrival = await arrivalOrGone({ db, policies, forge, receiver, settings, followers }, event);
      const { refusal } = await this.receiving.take(receiver, arrival);
      // The forge keeps the rest, until the queue has room.
      if (refusal?.cause === 'queue_full') return;
    }
    await moveCursor(db, scheduleId, cursor);
  }

  private async noteFailure(scheduleId: string, error: unknown): Promise<void> {
    if (!(error instanceof Refusal)) throw error;
    await noteConnection(this.db, scheduleId, error.message);
    if (error instanceof ForgeError && error.retryAfterSeconds)
      await postponePoll(this.db, scheduleId, error.retryAfterSeconds);
  }
}
