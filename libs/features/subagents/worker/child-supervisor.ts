import { announceInputs, type Bus } from '@muster/bus';
import { coalesced, tryEach } from '@muster/contracts';
import { appendDecided, type Db, toCancel } from '@muster/db';
import { type DueChild, dueChildren, reportChild } from '../queries/ends.ts';

/** Carries ends up from children, and cancels down to them. It reads what is due from Postgres, so any worker may do it, and twice. */
export class ChildSupervisor {
  private readonly rootIds = new Set<string>();

  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
  ) {}

  async tendAll(): Promise<void> {
    await tryEach(await dueChildren(this.db), (child) => this.see(child));
  }

  /** Looks only at the sessions under that root, so what a turn's end costs does not grow with other people's children. */
  tendFamily(rootId: string): Promise<void> {
    this.rootIds.add(rootId);
    return this.tendFamilies();
  }

  private readonly tendFamilies = coalesced(async () => {
    const rootIds = [...this.rootIds];
    this.rootIds.clear();
    await tryEach(await dueChildren(this.db, rootIds), (child) => this.see(child));
  });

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
