import { randomUUID } from 'node:crypto';
import type { Client, Input } from '@muster/client';
import { type Routes, routes, type Session, type Turn } from '@muster/contracts';
import { readStdin, styled } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { persistently } from './persistently.ts';
import { describeSpend } from './summary.ts';
import { Transcript } from './transcript.ts';
import { Watching } from './watching.ts';

const CANCEL_WAIT_MS = 10_000;
const EXIT_CODES = { completed: 0, failed: 1, cancelled: 130 };

export async function promptIn(words: readonly string[]): Promise<string> {
  const text = words.join(' ') === '-' ? await readStdin() : words.join(' ');
  if (!text.trim()) throw new UserError('The prompt is empty.');
  return text;
}

/** Sends a turn, shows it to its end, and sets the exit code. */
export async function runTurn(
  client: Client,
  session: Session,
  body: Input<Routes['createTurn']>['body'],
  asJson: boolean | undefined,
): Promise<void> {
  const input = { params: { id: session.id }, body, idempotencyKey: randomUUID() };
  const turn = await persistently(() => client.call(routes.createTurn, input));
  cancelOnSignal(client, turn);

  const transcript = new Transcript(session.id);
  // A steer joins a turn that began earlier, whose cost belongs in the summary too.
  const after = body?.whenBusy === 'steer' ? 0 : session.lastSeq;
  const summary = await new Watching(client, transcript, asJson).turn({
    sessionId: session.id,
    turnId: turn.id,
    after,
  });
  process.exitCode = EXIT_CODES[summary.status];
  if (asJson) return console.log(JSON.stringify(summary));
  transcript.note(styled('dim', `\nsession ${session.id}\n${summary.status} · ${describeSpend(summary)}`));
  if (summary.openChildren && summary.status === 'completed')
    transcript.note(`Agents still at work: ${summary.openChildren}. See: muster session children ${session.id}`);
}

/** Leaving does not stop a turn, so Ctrl-C has to ask for that. */
function cancelOnSignal(client: Client, turn: Turn): void {
  const giveUp = (): never => {
    console.error(`\nTurn ${turn.id} may still be running.`);
    process.exit(EXIT_CODES.cancelled);
  };
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      setTimeout(giveUp, CANCEL_WAIT_MS).unref();
      client.call(routes.cancelTurn, { params: { id: turn.id } }).catch(giveUp);
    });
  }
}
