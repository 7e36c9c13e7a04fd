import type { SavedFolders } from '@muster/blobs';
import type { Db } from '@muster/db';
import type { DueDelivery } from '@muster/features/notifications/queries';
import type { WorkResult } from '@muster/features/notifications/scheduler';
import { getTurn } from '@muster/features/sessions/queries';
import type { Masker } from '@muster/secrets';
import { findRun, isPrivateRun } from '../queries/runs.ts';

const INLINE_BYTES = 2 * 1024 * 1024;

/** Read when it is sent, so the answer is stored only in its session, and goes with that. */
export async function runResultOf(
  db: Db,
  saved: SavedFolders,
  masker: Masker,
  { type, data, origin, format }: DueDelivery,
): Promise<WorkResult | undefined> {
  const run =
    type === 'run.finished' && data.scheduleId && data.runId && (await findRun(db, data.scheduleId, data.runId));
  if (!run) return undefined;
  const { sessionId, turnId, costUsd } = run;
  if (!sessionId || !turnId || (await isPrivateRun(db, run))) return { answer: '', costUsd, artifacts: [] };
  const artifacts: WorkResult['artifacts'] = [];
  let room = format === 'json' ? INLINE_BYTES : -1;
  for (const { ref, ...artifact } of run.artifacts) {
    const content = artifact.bytes <= room ? await saved.read(sessionId, ref) : undefined;
    const text = content?.toString() ?? '';
    room -= content?.length ?? 0;
    const path = ref.toWellFormed().split('/').slice(2).map(encodeURIComponent).join('/');
    artifacts.push({
      ...artifact,
      url: `${origin}/v1/sessions/${sessionId}/saved/${path}`,
      base64: content && masker.mask(text) === text ? content.toString('base64') : undefined,
    });
  }
  return { answer: masker.mask((await getTurn(db, turnId)).text).toWellFormed(), costUsd, artifacts };
}
