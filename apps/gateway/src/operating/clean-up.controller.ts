import { type CleanUpPreview, RETENTION_DAYS, Refusal, type Routes, routes } from '@muster/contracts';
import { Db, daysAgo, previewCleanUp, removeIdleSessions } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Discards } from '../routes/discards.ts';

const BATCH = 100;
const STRETCH_MS = 10_000;

@Controller()
export class CleanUpController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Discards) private readonly discards: Discards,
  ) {}

  @Handle(routes.previewCleanUp)
  preview({ query }: Call<Routes['previewCleanUp']>): Promise<CleanUpPreview> {
    return previewCleanUp(this.db, daysAgo(query.days));
  }

  @Handle(routes.cleanUp)
  async cleanUp({ body: { before } }: Call<Routes['cleanUp']>): Promise<{ removed: number; more: boolean }> {
    const [least] = RETENTION_DAYS;
    if (before < '1970' || Date.parse(before) > Date.parse(daysAgo(least)))
      throw new Refusal('invalid_request', `before: must be at least ${least} days ago, and after 1970.`);
    // Postgres refuses a time with very many decimals.
    const idleSince = new Date(before).toISOString();
    let [removed, more] = [0, true];
    for (const until = performance.now() + STRETCH_MS; more && performance.now() < until; ) {
      const count = await removeIdleSessions(this.db, idleSince, BATCH);
      [removed, more] = [removed + count, count === BATCH];
    }
    this.discards.removeDue().catch(() => {});
    return { removed, more };
  }
}
