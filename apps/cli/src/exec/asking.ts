import { createInterface } from 'node:readline/promises';
import type { Client } from '@muster/client';
import { type DraftOf, messageOf, routes, type SessionEvent } from '@muster/contracts';
import { plain, styled } from '../terminal.ts';
import type { Transcript } from './transcript.ts';

type Request = DraftOf<'approval.requested'>;
type Decision = { decision: 'allow' | 'deny'; note?: string | undefined };

/** All of what is to be allowed, since that is what the person answers for. */
function describe({ name, arguments: args, verdict, question }: Request): string {
  if (question)
    return [question.text, ...question.choices.map((choice, index) => `  ${index + 1}. ${choice}`)].join('\n');
  const fields = Object.entries(args).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return [`${name} needs approval. ${verdict.reason}`, ...fields].join('\n').replaceAll('\n', '\n  ');
}

/** Undefined asks again. */
function decisionIn(typed: string, { question }: Request): Decision | undefined {
  if (!typed) return undefined;
  if (question)
    return { decision: 'allow', note: (/^\d+$/.test(typed) && question.choices[Number(typed) - 1]) || typed };
  if (/^y(es)?$/i.test(typed)) return { decision: 'allow' };
  return { decision: 'deny', note: /^no?$/i.test(typed) ? undefined : typed };
}

/** Asks in the terminal if there is one, and else says how to decide. A decision from elsewhere ends the question. */
export class Asking {
  private open: AbortController | undefined;

  constructor(
    private readonly client: Client,
    private readonly transcript: Transcript,
    private readonly canAsk: boolean,
  ) {}

  notice(event: SessionEvent): void {
    if (event.type === 'approval.decided' || event.type === 'turn.finished') this.open?.abort();
    if (event.type !== 'approval.requested') return;
    this.transcript.note(styled('yellow', `? ${plain(describe(event))}`));
    const { approvalId: id, question } = event;
    if (this.canAsk) this.ask(event).catch((error) => this.transcript.note(styled('red', plain(messageOf(error)))));
    else
      this.transcript.note(`Waiting for: muster approval ${question ? `answer ${id} "…"` : `allow ${id} (or deny)`}`);
  }

  private async ask(request: Request): Promise<void> {
    const open = new AbortController();
    this.open = open;
    using terminal = createInterface({ input: process.stdin, output: process.stderr });
    terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
    const prompt = request.question ? 'Your answer: ' : 'Allow it? [y]es, [n]o, or type why not: ';
    let body: Decision | undefined;
    while (!body) {
      const typed = await terminal.question(prompt, { signal: open.signal }).catch(() => null);
      if (typed === null) return;
      body = decisionIn(typed.trim(), request);
    }
    await this.client.call(routes.decideApproval, { params: { id: request.approvalId }, body });
  }
}
