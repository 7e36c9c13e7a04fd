import { isUtf8 } from 'node:buffer';
import { ApiError, followTurn } from '@muster/client';
import { Id, workRoutes } from '@muster/contracts';
import { totalCost } from '@muster/metering';
import { z } from 'zod';
import { type Caller, consoleUrl, shortened, tool } from './tool.ts';
import { describeState, readTurnState } from './turn-state.ts';

const ANSWER_CHARS = 20_000;
const LISTED_FILES = 100;
const PATCH_BYTES = 40_000;

/** Part of a patch would apply as if it were all of it, so it is whole or left out. */
async function readPatch(
  { client, origin, signal }: Caller,
  id: string,
): Promise<{ patch: string } | { patchOmitted: string }> {
  const download = `Download it with your token from ${origin}${workRoutes.getPatch.path.replace('{id}', id)}`;
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of (await client.open(workRoutes.getPatch, { params: { id }, signal })).body ?? []) {
      size += chunk.length;
      if (size > PATCH_BYTES) return { patchOmitted: `It has more than ${PATCH_BYTES} bytes. ${download}` };
      chunks.push(chunk);
    }
  } catch (error) {
    if (error instanceof ApiError) return { patchOmitted: error.problem.detail };
    throw error;
  }
  const bytes = Buffer.concat(chunks);
  return isUtf8(bytes) ? { patch: bytes.toString() } : { patchOmitted: `It is not UTF-8. ${download}` };
}

export const getResult = tool({
  description:
    "Get how a turn ended: the agent's answer, the files that the turn changed, and its cost in US dollars (null if unknown). A stopReason means that it was cut short, and send_message can have it go on.",
  annotations: { readOnlyHint: true },
  input: z.strictObject({
    turnId: Id,
    includePatch: z
      .boolean()
      .default(false)
      .meta({ description: "Also return the changes of all of the session's turns, for git apply" }),
  }),
  async run({ turnId, includePatch }, caller) {
    const state = await readTurnState(caller, turnId);
    if (!state.hasEnded) return describeState(state);
    const { sessionId, status, text, error, stopReason, changes } = state.turn;
    const { outcome } = await followTurn(caller.client, { sessionId, turnId }, () => {}, caller.signal);
    return {
      status,
      answer: shortened(text, ANSWER_CHARS),
      error,
      stopReason,
      changes: changes && { ...changes, files: changes.files.slice(0, LISTED_FILES) },
      ...totalCost(outcome.charges),
      runningAgents: outcome.runningChildren,
      url: consoleUrl(caller, sessionId),
      ...(includePatch && (await readPatch(caller, sessionId))),
    };
  },
});
