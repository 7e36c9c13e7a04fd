import { announceInputs, type Bus } from '@muster/bus';
import { coalesced, tryEach } from '@muster/contracts';
import { appendDecided, type Db, toCancel } from '@muster/db';
import { type DueChild, dueChildren, reportChild } from '../queries/ends.ts';

/** Carries ends up from children, and cancels down to them. It reads what is due from Postgres, so any worker may do it, and twice. */
export class ChildSupervisor {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
  ) {}

  readonly tend = coalesced(async () => tryEach(await dueChildren(this.db), (child) => this.see(child)));

  async cancel({ childId, userId }: Pick<DueChild, 'childId' | 'userId'>, childTurnId?: string): Promise<void> {
    const appended = await appendDecided(this.db, childId, (open) =>
      open.filter(({ id }) => id === (childTurnId ?? id)).flatMap((turn) => toCancel(turn, userId)),
    );
    announceInputs(this.bus, childId, appended);
  }

  private async see(child: DueChild): Promise<void> {
    if (child.hasEnded) announceInputs(this.bus, child.parentId, await reportChild(this.db, child));
    else await this.cancel(child, child.childTurnId);
  }
}
