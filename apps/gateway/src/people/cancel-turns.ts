import { announceInputs, type Bus } from '@muster/bus';
import { appendDecided, type Db, sessionsBusyFor, toCancel } from '@muster/store';

/** A worker checks a sender's rights only before a model call, which a long command or an approval puts off. */
export async function cancelTurnsOf(
  db: Db,
  bus: Bus,
  sender: { userId: string; workspaceId?: string },
  callerId: string,
): Promise<void> {
  for (const sessionId of await sessionsBusyFor(db, sender)) {
    const appended = await appendDecided(db, sessionId, (open) =>
      open.filter(({ userId }) => userId === sender.userId).flatMap((turn) => toCancel(turn, callerId)),
    );
    announceInputs(bus, sessionId, appended);
  }
}
