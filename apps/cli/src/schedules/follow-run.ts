import { setTimeout as sleep } from 'node:timers/promises';
import { type Run, routes } from '@muster/api';
import type { Client } from '@muster/client';
import { TurnPrinter } from '../exec/turn-printer.ts';
import { watchTurn } from '../exec/watch-turn.ts';
import { plain } from '../terminal.ts';
import { notesOf, warnOfScheduler } from './print.ts';

const POLL_MS = 250;
const POLLS_TO_WARN = 80;

async function waitWhile(client: Client, first: Run, isSo: (run: Run) => boolean): Promise<Run> {
  let run = first;
  for (let polls = 1; isSo(run); polls++) {
    await sleep(POLL_MS);
    if (polls === POLLS_TO_WARN) await warnOfScheduler(client);
    run = await client.call(routes.getRun, { params: { id: run.scheduleId, runId: run.id } });
  }
  return run;
}

/** Shows a run as it goes. The exit code is 0 only if it is done. */
export async function followRun(client: Client, begun: Run): Promise<void> {
  const { id: runId, scheduleId: id } = begun;
  const started = await waitWhile(client, begun, ({ status, backlog }) => status === 'queued' || backlog === 'queued');
  const { sessionId, turnId } = started;
  if (started.status === 'running' && sessionId && turnId)
    await watchTurn(client, { sessionId, turnId }, new TurnPrinter(sessionId));
  const run = await waitWhile(client, started, ({ status }) => status === 'running');
  console.error(plain(`Run ${runId}: ${run.status}. ${notesOf(run)}`).trim());
  if (run.verdicts?.refused.some(({ always }) => always.length))
    console.error(
      `muster ${run.trigger === 'test' ? 'trigger' : 'schedule'} allow ${id} ${runId} allows that next time.`,
    );
  if (run.status !== 'done') process.exitCode = 1;
}
