import { announceInputs, type Bus } from '@muster/bus';
import { appendDecided, type Db, type DueChild, dueChildren, reportChild, toCancel } from '@muster/store';

/** Carries ends up from children, and cancels down to them. It reads what is due from Postgres, so any worker may do it, and twice. */
export class Children {
  private tending: { again: boolean } | undefined;

  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
  ) {}

  /** A call while one is under way makes that one look again. */
  async tend(): Promise<void> {
    if (this.tending) {
      this.tending.again = true;
      return;
    }
    this.tending = { again: true };
    try {
      while (this.tending.again) {
        this.tending.again = false;
        const failures: unknown[] = [];
        for (const child of await dueChildren(this.db)) await this.see(child).catch((error) => failures.push(error));
        if (failures.length) throw failures[0];
      }
    } finally {
      this.tending = undefined;
    }
  }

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
