import { type Client, type FollowedTurn, followTurn, type Hearing } from '@muster/client';
import { Asking } from './asking.ts';
import type { Transcript } from './transcript.ts';

/** Shows a turn to its end, and puts what it and its children ask to the person. */
export function watch(
  client: Client,
  turn: FollowedTurn,
  transcript: Transcript,
  asJson = false,
): ReturnType<typeof followTurn> {
  const hasTerminal = Boolean(process.stdin.isTTY && process.stderr.isTTY) && !process.stdin.readableEnded;
  const asking = new Asking(client, transcript, hasTerminal);
  const hear: Hearing = (event, child) => {
    if (asJson && !child) console.log(JSON.stringify(event));
    else if (!asJson && child) transcript.showOfChild(child.title, event);
    else if (!asJson) transcript.show(event);
    return asking.notice(event);
  };
  return followTurn(client, turn, hear).finally(() => asking.close());
}
