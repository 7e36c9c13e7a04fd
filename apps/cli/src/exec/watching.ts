import { type Client, follow } from '@muster/client';
import type { DraftOf, LoggedEvent, SessionEvent } from '@muster/contracts';
import { Asking } from './asking.ts';
import { type Summary, summarise } from './summary.ts';
import type { Transcript } from './transcript.ts';

interface Watched {
  sessionId: string;
  turnId: string;
  after: number;
}

/** Shows a turn to its end, with the turns that it gives to children, and puts what they ask to the person. */
export class Watching {
  private readonly asking: Asking;
  private readonly ofChildren: LoggedEvent[] = [];

  constructor(
    private readonly client: Client,
    private readonly transcript: Transcript,
    private readonly asJson = false,
  ) {
    const hasTerminal = Boolean(process.stdin.isTTY && process.stderr.isTTY) && !process.stdin.readableEnded;
    this.asking = new Asking(client, transcript, hasTerminal);
  }

  async turn(watched: Watched): Promise<Summary> {
    const [logged, leaving] = [[] as LoggedEvent[], new AbortController()];
    const end = await this.follow(watched, leaving.signal, (event) => {
      if ('seq' in event) logged.push(event);
      if (this.asJson) console.log(JSON.stringify(event));
      else this.transcript.show(event);
    }).finally(() => {
      leaving.abort();
      this.asking.close();
    });
    return summarise(watched.sessionId, logged, this.ofChildren, end);
  }

  private async follow(
    { sessionId, turnId, after }: Watched,
    signal: AbortSignal,
    onEvent: (event: SessionEvent) => void,
  ): Promise<DraftOf<'turn.finished'>> {
    const children = new Map<string, Promise<unknown>>();
    for await (const event of follow(this.client, sessionId, { after, signal })) {
      if (event.turnId !== turnId) continue;
      if (event.type === 'child.finished') await children.get(event.childTurnId);
      onEvent(event);
      if (event.type === 'child.started') children.set(event.childTurnId, this.child(event, signal));
      await this.asking.notice(event);
      if (event.type === 'turn.finished') return event;
    }
    throw new Error('The events ended before the turn did.');
  }

  /** One that cannot be followed still ends in its parent's log. */
  private child({ childId, childTurnId, title }: DraftOf<'child.started'>, signal: AbortSignal): Promise<unknown> {
    return this.follow({ sessionId: childId, turnId: childTurnId, after: 0 }, signal, (event) => {
      if ('seq' in event) this.ofChildren.push(event);
      if (!this.asJson) this.transcript.showOfChild(title, event);
    }).catch(() => {});
  }
}
