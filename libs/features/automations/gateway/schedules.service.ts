import { announceInputs, type Bus } from '@muster/bus';
import type { ResponseOf, Route } from '@muster/contracts';
import { type Appended, appendDecided, atomically, type Db, lockRow, type Sealer, toCancel } from '@muster/db';
import type { Call, Idempotency, PolicyChanges, Site } from '@muster/gateway-kit';
import { requireWorkspace, unlessStale } from '@muster/gateway-kit';
import type { SavedSchedule, ScheduleChanges, scheduleRoutes } from '../contract/schedules.ts';
import { createSchedule, deleteSchedule, setDelivery, updateSchedule } from '../queries/edits.ts';
import { describeTiming } from '../rules/describe.ts';
import { clockOf, readTiming, timesFrom } from '../rules/timing.ts';
import { requireSchedule } from './access.ts';
import type { ScheduleChecks } from './schedule-checks.ts';

type Changing = Pick<Call<typeof scheduleRoutes.updateSchedule>, 'user' | 'request' | 'schedule' | 'body'>;
type Saving = Pick<Changing, 'user' | 'request'> & { body: Pick<ScheduleChanges, 'delivery'> };

export class SchedulesService {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly site: Site,
    private readonly sealer: Sealer,
    private readonly checks: ScheduleChecks,
    private readonly idempotency: Idempotency,
    private readonly changes: PolicyChanges,
  ) {}

  async create(call: Call<typeof scheduleRoutes.createSchedule>): Promise<SavedSchedule> {
    const fields = await this.checks.checkNew(call.user, call.body);
    return this.idempotency.once(call, (db) =>
      atomically(db, async (tx) => {
        const id = await createSchedule(tx, call.user, fields);
        const deliverySecret = await this.saveDelivery(tx, id, call);
        return { ...(await requireSchedule(tx, call.user, id, 'read')), deliverySecret };
      }),
    );
  }

  async preview({
    body,
  }: Call<typeof scheduleRoutes.previewSchedule>): Promise<ResponseOf<typeof scheduleRoutes.previewSchedule>> {
    const timing = readTiming(body);
    const clock = clockOf(timing);
    const times = timesFrom(clock, clock(body.after ? Date.parse(body.after) : Date.now()), body.count);
    return { times, description: describeTiming(timing) };
  }

  update(call: Call<typeof scheduleRoutes.updateSchedule>): Promise<SavedSchedule> {
    return this.change(call, (tx) => requireSchedule(tx, call.user, call.schedule.id, 'read'));
  }

  /** `read` gives the thing as its route shows it, and `changeMore` runs in the same transaction. */
  async change<Saved extends object>(
    call: Changing & { route: Route },
    read: (tx: Db) => Promise<Saved>,
    changeMore?: (tx: Db) => Promise<void>,
  ): Promise<Saved & Pick<SavedSchedule, 'deliverySecret'>> {
    const { user, schedule, body } = call;
    const workspace = await requireWorkspace(this.db, user, schedule.workspaceId, 'write');
    const { delivery: _, ...changes } = await this.checks.check(user, workspace, body);
    return atomically(this.db, async (tx) => {
      const current = () => lockRow(tx, 'schedules', schedule.id).then(() => read(tx));
      await unlessStale(tx, call, current, () => updateSchedule(tx, schedule.id, changes));
      const deliverySecret = await this.saveDelivery(tx, schedule.id, call);
      await changeMore?.(tx);
      return { ...(await read(tx)), deliverySecret };
    });
  }

  async delete({ user, schedule }: Pick<Changing, 'user' | 'schedule'>): Promise<undefined> {
    const stopped = new Map<string, Appended[]>();
    await atomically(this.db, async (tx) => {
      for (const { sessionId, turnId } of await deleteSchedule(tx, schedule.id)) {
        if (!sessionId) continue;
        const appended = await appendDecided(tx, sessionId, (open) =>
          toCancel(
            open.find(({ id }) => id === turnId),
            user.id,
          ),
        );
        stopped.set(sessionId, appended);
      }
    });
    for (const [sessionId, appended] of stopped) announceInputs(this.bus, sessionId, appended);
    // Each gateway may have a socket for it.
    await this.changes.announce();
  }

  /** Returns the secret that signs, if the address is new. */
  async saveDelivery(tx: Db, id: string, { user, body: { delivery }, request }: Saving): Promise<string | undefined> {
    const where = { origin: this.site.origin(request), trusted: user.role === 'admin' };
    return delivery === undefined ? undefined : setDelivery(tx, this.sealer, id, { delivery, ...where });
  }
}
