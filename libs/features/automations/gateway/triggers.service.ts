import { randomBytes } from 'node:crypto';
import { type Page, Refusal } from '@muster/contracts';
import { atomically, type Db, type Sealer } from '@muster/db';
import { type Call, type Idempotency, notFound, type PolicyChanges, type Site } from '@muster/gateway-kit';
import { TriggerKind } from '../contract/schedules.ts';
import { type SavedTrigger, type Trigger, type triggerRoutes, usualApprovalSeconds } from '../contract/triggers.ts';
import { replaceSecret } from '../queries/trigger-secrets.ts';
import { createTrigger, listTriggers, updateTrigger } from '../queries/triggers.ts';
import { needsAdmin } from '../rules/messages.ts';
import { KIND_FIELDS, type Kind } from './kinds/kind.ts';
import type { Kinds } from './kinds/kinds.ts';
import type { ScheduleChecks } from './schedule-checks.ts';
import type { SchedulesService } from './schedules.service.ts';

type Prepare = NonNullable<Kind['prepare']>;
type Asking = Pick<Call<typeof triggerRoutes.getTrigger>, 'user' | 'request'>;

/** Only a secret that Muster makes is sent back. */
function secretFrom(given: string | undefined): { secret: string; shown: string | undefined } {
  const secret = given ?? randomBytes(32).toString('hex');
  return { secret, shown: given ? undefined : secret };
}

export class TriggersService {
  constructor(
    private readonly db: Db,
    private readonly site: Site,
    private readonly sealer: Sealer,
    private readonly checks: ScheduleChecks,
    private readonly schedules: SchedulesService,
    private readonly changes: PolicyChanges,
    private readonly idempotency: Idempotency,
    private readonly kinds: Kinds,
  ) {}

  async create(call: Call<typeof triggerRoutes.createTrigger>): Promise<SavedTrigger> {
    if (needsAdmin(call.body) && call.user.role !== 'admin')
      throw new Refusal(
        'forbidden',
        `Only an admin may make a ${call.body.kind} trigger, since it acts as other people.`,
      );
    const { approvalSeconds = usualApprovalSeconds(call.body.kind) } = call.body;
    const fields = await this.checks.checkTask(call.user, { ...call.body, approvalSeconds });
    const storeKind = await this.prepare(fields.kind, { workspaceId: fields.workspaceId }, fields);
    const origin = this.site.origin(call.request);
    const { secret, shown } = secretFrom(fields.secret);
    const creating = this.idempotency.once(call, (db) =>
      atomically(db, async (tx) => {
        const id = await createTrigger(tx, this.sealer, call.user, { ...fields, secret, origin });
        await storeKind?.(tx, id);
        const deliverySecret = await this.schedules.saveDelivery(tx, id, call);
        return { ...(await this.get(call, id, tx)), deliverySecret, secret: this.kinds.of(fields.kind).hook && shown };
      }),
    );
    return this.changes.after(creating);
  }

  list({ user, request, query }: Call<typeof triggerRoutes.listTriggers>): Promise<Page<Trigger>> {
    return listTriggers(this.db, this.sealer, user, { ...query, origin: this.site.origin(request) });
  }

  async get({ user, request }: Asking, id: string, db = this.db): Promise<Trigger> {
    const [trigger] = (await listTriggers(db, this.sealer, user, { id, limit: 1, origin: this.site.origin(request) }))
      .items;
    if (!trigger) throw notFound('trigger');
    return trigger;
  }

  async update(call: Call<typeof triggerRoutes.updateTrigger>): Promise<SavedTrigger> {
    const { filter, maxQueued, maxRunning, mode, forge: _forge, slack, ...body } = call.body;
    const before = await this.get(call, call.schedule.id);
    const { id } = before;
    const storeKind = await this.prepare(TriggerKind.parse(before.kind), before, call.body);
    const changing = this.schedules.change(
      { ...call, body },
      (tx) => this.get(call, id, tx),
      async (tx) => {
        await updateTrigger(tx, id, { filter, maxQueued, maxRunning, mode, origin: this.site.origin(call.request) });
        await storeKind?.(tx, id);
      },
    );
    // New tokens are to be masked.
    return slack ? this.changes.after(changing) : changing;
  }

  async replaceSecret(call: Call<typeof triggerRoutes.replaceTriggerSecret>): Promise<SavedTrigger> {
    const { secret, shown } = secretFrom(call.body.secret);
    const replacing = this.idempotency.once(call, async (db) => {
      await replaceSecret(db, this.sealer, call.schedule.id, secret);
      return { ...(await this.get(call, call.schedule.id, db)), secret: shown };
    });
    return this.changes.after(replacing);
  }

  private prepare(name: TriggerKind, ...[trigger, fields]: Parameters<Prepare>): ReturnType<Prepare> | undefined {
    const kind = this.kinds.of(name);
    const foreign = KIND_FIELDS.find((field) => fields[field] && field !== kind.field);
    if (foreign) throw new Refusal('invalid_request', `${foreign}: a ${name} trigger has no such settings.`);
    return kind.prepare?.(trigger, fields);
  }
}
