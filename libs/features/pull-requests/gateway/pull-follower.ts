import type { Db } from '@muster/db';
import type { PullFollower } from '@muster/features/workspaces/queries';
import { isLeftToRounds } from '../queries/left-to-rounds.ts';
import { lookSoon, sessionOfPull } from '../queries/pushes.ts';

export const pullFollower = (db: Db): PullFollower => ({
  onChanged: (workspaceId, named) => lookSoon(db, workspaceId, named),

  async sessionFor(workspaceId, forge, event) {
    const pusher = await sessionOfPull(db, workspaceId, event.subject.number);
    return pusher && { sessionId: pusher.sessionId, takesEventUp: await isLeftToRounds(forge, pusher, event) };
  },
});
