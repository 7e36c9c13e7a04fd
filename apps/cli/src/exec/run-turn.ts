import { randomUUID } from 'node:crypto';
import { type Routes, routes, type Session, type Turn } from '@muster/api';
import type { Client, Input } from '@muster/client';
import { readStdin, styled } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { describeSpend, type Summary, summarise } from './summary.ts';
import { TurnPrinter } from './turn-printer.ts';
import { watchTurn } from './watch-turn.ts';
import { withRetries } from './with-retries.ts';

const CANCEL_WAIT_MS = 10_000;
const EXIT_CODES = { completed: 0, failed: 1, overBudget: 3, stopped: 4, timedOut: 124, cancelled: 130 };

export interface OutputOptions {
  json?: boolean | undefined;
  /** In seconds, counted from when the command began. */
  timeout?: number | undefined;
}

export async function readPrompt(words: readonly string[]): Promise<string> {
  const isPiped = words.join(' ') === '-' || (!words.length && !process.stdin.isTTY);
  const text = isPiped ? await readStdin() : words.join(' ');
  if (!text.trim()) throw new UserError('The prompt is empty. Give it as an argument, or on standard input.');
  return text;
}

/** Sends a turn, shows it to its end, and sets the exit code. */
export async function runTurn(
  client: Client,
  session: Session,
  body: Input<Routes['createTurn']>['body'],
  showing: OutputOptions,
): Promise<void> {
  const input = { params: { id: session.id }, body, idempotencyKey: randomUUID() };
  const turn = await withRetries(() => client.call(routes.createTurn, input));
  // A steer joins a turn that began earlier, whose cost belongs in the summary too.
  await showTurn(client, turn, body?.whenBusy === 'steer' ? 0 : session.lastSeq, showing);
}

export async function showTurn(
  client: Client,
  turn: Turn,
  after: number,
  { json, timeout }: OutputOptions,
): Promise<void> {
  const { sessionId } = turn;
  const printer = new TurnPrinter(sessionId);
  const stopping = cancelOnSignalOrTimeout(client, turn, timeout);
  const finished = await watchTurn(client, { sessionId, turnId: turn.id, after }, printer, json);
  stopping.end();

  const summary = summarise(sessionId, finished);
  process.exitCode = exitCodeOf(summary, stopping.hasTimedOut);
  if (process.exitCode === EXIT_CODES.timedOut) printer.note(`The turn was stopped at the --timeout of ${timeout} s.`);
  if (json) return console.log(JSON.stringify(summary));
  if (summary.error) printer.note(`To try again: muster retry ${turn.id}`);
  printer.note(
    styled(
      'dim',
      `\nsession ${sessionId}\n${summary.stopReason ? 'stopped' : summary.status} · ${describeSpend(summary)}`,
    ),
  );
  if (summary.openChildren && summary.status === 'completed')
    printer.note(`Agents still at work: ${summary.openChildren}. See: muster session children ${sessionId}`);
}

function exitCodeOf({ status, error, stopReason }: Summary, hasTimedOut: boolean): number {
  if (stopReason) return EXIT_CODES.stopped;
  if (error?.code === 'budget_exceeded') return EXIT_CODES.overBudget;
  return status === 'cancelled' && hasTimedOut ? EXIT_CODES.timedOut : EXIT_CODES[status];
}

/** Leaving does not stop a turn, so Ctrl-C and the timeout have to ask for that. */
function cancelOnSignalOrTimeout(
  client: Client,
  turn: Turn,
  timeout: number | undefined,
): { hasTimedOut: boolean; end(): void } {
  const timers: NodeJS.Timeout[] = [];
  const state = { hasTimedOut: false, end: (): void => timers.forEach(clearTimeout) };
  const giveUp = (): never => {
    console.error(`\nTurn ${turn.id} may still be running.`);
    process.exit(state.hasTimedOut ? EXIT_CODES.timedOut : EXIT_CODES.cancelled);
  };
  function stop(): void {
    timers.push(setTimeout(giveUp, CANCEL_WAIT_MS).unref());
    client.call(routes.cancelTurn, { params: { id: turn.id } }).catch(giveUp);
  }
  function timeOut(): void {
    state.hasTimedOut = true;
    stop();
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, stop);
  if (timeout) timers.push(setTimeout(timeOut, Math.max(timeout - process.uptime(), 0) * 1000).unref());
  return state;
}
