import { subjects } from '@muster/bus';
import { connectNats, instances, repeat, runService, SETTINGS, serveRpc } from '@muster/service-kit';
import { connectDatabase } from '@muster/service-kit/database';
import { rollUp } from '@muster/store';
import { z } from 'zod';
import { LedgerController } from './ledger.controller.ts';

const BATCH = 5000;
const LOOK_MS = 1000;
const UNASKED_MS = 30_000;

await runService('ledger', z.object({ ...SETTINGS.database, ...SETTINGS.nats }), async (context) => {
  const db = await connectDatabase(context);
  const { bus, envelopes } = await connectNats(context);

  // NATS only says when to look. The table says what there is, so a lost or doubled message changes no total.
  let dueAt = 0;
  bus.subscribe(subjects.usage, () => {
    dueAt = 0;
  });
  async function rollUpIfDue(): Promise<void> {
    if (performance.now() < dueAt) return;
    dueAt = performance.now() + UNASKED_MS;
    if ((await rollUp(db, BATCH)) === BATCH) dueAt = 0;
  }
  context.onStop(repeat(context.logger, 'the roll-up', LOOK_MS, rollUpIfDue));

  await serveRpc(context, bus, [LedgerController], instances(envelopes, db));
});
