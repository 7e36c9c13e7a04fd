import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { LiveText, RUNNER_BEAT_MS, subjects, TransitBlobs } from '@muster/bus';
import { connectNats, instances, repeat, runService, SETTINGS, serveRpc } from '@muster/service-kit';
import { z } from 'zod';
import { Calls } from './calls.ts';
import { confine } from './confinement.ts';
import { Copies } from './copies.ts';
import { Executor } from './executor.ts';
import { GitSources } from './git-source.ts';
import { INCARNATION } from './incarnation.ts';
import { Retirements } from './retirements.ts';
import { RunnerController } from './runner.controller.ts';

const Settings = z.object({
  ...SETTINGS.nats,
  ...SETTINGS.dataDir,
  MUSTER_SANDBOX: z.enum(['bubblewrap', 'none']).default('bubblewrap'),
  MUSTER_BWRAP: z.string().default('/usr/bin/bwrap'),
  MUSTER_ALLOWED_PRIVATE_HOSTS: z
    .string()
    .default('')
    .transform((hosts) => hosts.toLowerCase().split(/[\s,]+/)),
});

await runService('tool-runner', Settings, async (context) => {
  const { settings, logger } = context;
  const dataDir = await realpath(settings.MUSTER_DATA_DIR);
  const confinement = await confine(settings.MUSTER_SANDBOX === 'none' ? null : settings.MUSTER_BWRAP, dataDir, logger);

  // Registered before the connection, so it runs once that is closed: a call that this stops is never answered
  // as cancelled, and its outcome is unknown, as after a crash.
  context.onStop(async () => {
    await calls.stopAll();
    await retirements.record(INCARNATION);
  });

  const blobs = new TransitBlobs(join(dataDir, 'blobs'));
  const { bus, envelopes } = await connectNats(context, blobs);
  const copies = new Copies(dataDir, new GitSources(settings.MUSTER_ALLOWED_PRIVATE_HOSTS));
  const executor = new Executor(copies, confinement, new LiveText(bus, subjects.output), logger);
  const calls = new Calls(INCARNATION, (request, cancel) => executor.execute(request, cancel));
  const retirements = new Retirements(dataDir);

  context.onStop(repeat(logger, 'pruning calls', 10 * 60_000, async () => calls.prune(Date.now())));
  context.onStop(
    repeat(logger, 'the heartbeat', RUNNER_BEAT_MS, async () => bus.publish(subjects.runnerAlive, INCARNATION)),
  );
  await serveRpc(context, bus, RunnerController, instances(envelopes, calls, copies, blobs, retirements));
});
