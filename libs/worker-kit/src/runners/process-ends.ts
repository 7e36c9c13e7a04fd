import { randomUUIDv7 } from 'node:crypto';
import { announceInputs } from '@muster/bus';
import { type EndedProcess, runnerRpc, tryEach } from '@muster/contracts';
import {
  endProcess,
  type Input,
  type OpenProcess,
  type OpenTurn,
  type Origin,
  openProcesses,
  scopeOfTurn,
} from '@muster/db';
import type { WorkerServices } from '../services.ts';

// A model that starts another process each time that it is woken would otherwise never stop.
const MAX_WAKES_IN_A_ROW = 10;
const LOST = 'The runner that had it stopped, so how it would have ended is unknown.';

/** A turn under way hears of the end at its next step. An idle session gets a new turn, as the one that started it. */
function inputsFor(
  { turnId, callId, processId }: OpenProcess,
  { exitCode, news }: EndedProcess,
  origin: Origin,
  open: readonly OpenTurn[],
): Input[] {
  const ended = { type: 'process.ended', turnId, callId, processId, exitCode } as const;
  if (news === null) return [ended];
  const text = `[Muster] Background process ${processId} has ended. ${news}`;
  const { queued, status, mode, maxSteps } = origin;
  // No person wrote this message, so it grants nothing.
  const intent = { ...queued.intent, files: [] };
  const wakes = (queued.wakes ?? 0) + 1;
  // A run or a round has ended with its turn. Another would pass by its limits and its history.
  // Nobody would hear what a child then answered.
  if (open.length || queued.run || queued.round || queued.from || status === 'cancelled' || wakes > MAX_WAKES_IN_A_ROW)
    return [{ ...ended, text }];
  // It takes the sender's settings, and nothing of the message: no attachments, editor's state, checks or flow.
  const { userId, model, fallbacks, tuning, priority, onAsk, tools, programs, role, agent, ancestors } = queued;
  const inherited = { userId, model, fallbacks, tuning, priority, onAsk, tools, programs, role, agent, ancestors };
  return [
    ended,
    {
      type: 'turn.queued',
      turnId: randomUUIDv7(),
      text,
      whenBusy: 'queue',
      mode,
      maxSteps,
      wakes,
      intent,
      ...inherited,
      system: queued.system,
    },
  ];
}

/** Asks the runners which of the open processes have ended. No session has to be claimed or read for that. */
export async function noticeEndedProcesses(
  { db, bus, runners, policies }: WorkerServices,
  stopping: AbortSignal,
): Promise<void> {
  const byRunner = Map.groupBy(await openProcesses(db), ({ runner }) => runner);
  const look = async ([runner, processes]: [string, OpenProcess[]]): Promise<void> => {
    const calls = processes.map(({ sessionId, callId }) => ({ sessionId, callId }));
    const reply = await runners.ask(runner, runnerRpc.endedProcesses, () => ({ calls }), stopping);
    await tryEach(processes, async (process) => {
      const { callId, sessionId } = process;
      const found =
        reply === 'dead' ? { callId, exitCode: null, news: LOST } : reply.find((one) => one.callId === callId);
      const ended = found && (await policies.masker(await scopeOfTurn(db, process.turnId))).maskAll(found);
      if (ended)
        announceInputs(
          bus,
          sessionId,
          await endProcess(db, process, (origin, open) => inputsFor(process, ended, origin, open)),
        );
    });
  };
  await Promise.all(Array.from(byRunner, look)).catch((error) => stopping.aborted || Promise.reject(error));
}
