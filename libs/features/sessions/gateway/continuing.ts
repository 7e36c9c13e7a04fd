import {
  DEFAULT_ROLE,
  type DraftOf,
  type Intent,
  isPersonsTurn,
  type NewTurn,
  Refusal,
  type Session,
  type Turn,
} from '@muster/contracts';
import { type Db, originOf } from '@muster/db';
import { getTurn, isLastTurn } from '../queries/turns.ts';

type Queued = DraftOf<'turn.queued'>;
export type Asked = Pick<Queued, 'text' | 'typed' | 'flow' | 'attachments' | 'retries' | 'wakes'>;

/** A turn that takes up an earlier one. */
export interface Continuation {
  body: NewTurn;
  intent: Intent;
  /** The earlier turn's message and limit as they were logged, if it is a retry. */
  same?: Asked & Pick<Queued, 'maxSteps'>;
  /** Refuses if the session has gone on since. */
  check(db: Db): Promise<void>;
}

interface Taking {
  turnId: string;
  senderId: string;
  session: Session;
}

/** What a message forbade holds whoever goes on. What it allowed was its sender's to allow. */
const intentFor = ({ intent, userId }: Turn, senderId: string): Intent =>
  userId === senderId ? intent : { ...intent, files: [] };

function takingUp(turn: Turn, queued: Queued, { senderId, session }: Taking, text: string): Continuation {
  const { priority, onAsk, system, maxOutputTokens, editorContext } = queued;
  // A role that is asked for brings its model, which must not replace the one that the session has now.
  const had = queued.role?.name ?? DEFAULT_ROLE;
  const role = had === (session.role ?? DEFAULT_ROLE) ? undefined : had;
  return {
    body: { text, whenBusy: 'reject', priority, onAsk, role, system, maxOutputTokens, editorContext },
    intent: intentFor(turn, senderId),
    async check(tx) {
      if (!(await isLastTurn(tx, turn))) throw new Refusal('conflict', 'The session has gone on since that turn.');
    },
  };
}

export async function continuationOf(db: Db, taking: Taking): Promise<Continuation> {
  const turn = await getTurn(db, taking.turnId);
  if (!turn.stopReason)
    throw new Refusal(
      'conflict',
      `Only a turn that was stopped early can be continued, and this one is ${turn.status}.`,
    );
  return takingUp(turn, (await originOf(db, turn.id)).queued, taking, 'Continue from where you were stopped.');
}

export async function retryOf(db: Db, taking: Taking): Promise<Continuation> {
  const turn = await getTurn(db, taking.turnId);
  if (turn.status !== 'failed')
    throw new Refusal('conflict', `Only a turn that failed can be retried, and this one is ${turn.status}.`);
  const { queued } = await originOf(db, turn.id);
  // Its words would become the caller's, and whoever waited for its end would not hear of the new one.
  if (!isPersonsTurn(queued))
    throw new Refusal(
      'conflict',
      "Only a person's turn can be retried. A schedule, a pull request or an agent began this one.",
    );
  const { text, typed, flow, attachments, wakes, maxSteps, retries = turn.id } = queued;
  return {
    ...takingUp(turn, queued, taking, text),
    same: { text, typed, flow, attachments, wakes, maxSteps, retries },
  };
}
