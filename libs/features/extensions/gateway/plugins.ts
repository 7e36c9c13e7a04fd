import { type Envelopes, subjects } from '@muster/bus';
import type { ReplyOf } from '@muster/contracts';
import { extensionsWorkerRpc } from '../rules/worker-rpc.ts';

const REPLY_MS = 3000;

/** Only workers load the operator's plugins. */
export const askForPlugins = (envelopes: Envelopes): Promise<ReplyOf<typeof extensionsWorkerRpc.plugins>> =>
  envelopes.request(subjects.anyWorker(extensionsWorkerRpc.plugins), extensionsWorkerRpc.plugins, {}, REPLY_MS);
