import { type Check, ChildEnd, type ChildTurn, FLOW_LIMITS, type LoggedEvent, Review, SET_UP } from '@muster/contracts';
import { type Appended, appendInput, atomically, type Db, decodeEvent, type EventRow, pagedLog } from '@muster/db';
import { describeRefusal, Refusals } from '@muster/features/permissions/rules';
import { costOfChildTurn } from '@muster/features/sessions/queries';
import { sql } from 'kysely';
import { GIVE_VERDICT } from '../contract/values.ts';

const DETAIL_CHARS = 500;
const MOST_REFUSED = 5;

export interface DueChild extends ChildTurn {
  parentId: string;
  parentTurnId: string;
  userId: string;
  isStep: boolean;
  position: number;
  hasEnded: boolean;
}

/**
 * The children's turns whose end is not yet in their parent's log, and those that must stop: because a turn of the
 * parent has been cancelled since, or the one that began them has failed, or has ended and nobody will wait any more.
 */
export async function dueChildren(db: Db, rootIds?: readonly string[]): Promise<DueChild[]> {
  const { rows } = await sql<DueChild>`
    select c.session_id as child_id, c.turn_id as child_turn_id, c.title, c.parent_id, c.parent_turn_id, c.is_step,
      t.user_id, t.position, t.end_seq is not null as has_ended
    from child_turns c join turns t on t.id = c.turn_id join turns p on p.id = c.parent_turn_id
    where not c.reported ${rootIds ? sql`and c.root_id = any(${rootIds})` : sql``} and (t.end_seq is not null or not t.cancel_requested and (
      p.status = 'failed'
      or p.end_seq is not null and (p.schedule_id is not null or c.parent_id <> c.root_id)
      or exists (select from turns where session_id = c.parent_id and cancel_requested and coalesce(end_seq >= p.end_seq, end_seq is null))))
    limit 200`.execute(db);
  return rows;
}

/** The end of a child's turn as its parent's log has it, or none. */
export async function loggedEndsOf(db: Db, parentId: string, childTurnId: string): Promise<ChildEnd[]> {
  const { rows } = await sql<EventRow>`
    select seq, version, payload from events
    where session_id = ${parentId} and type = 'child.finished' and strpos(payload, ${childTurnId}) > 0`.execute(db);
  return rows.map((row) => ChildEnd.parse(decodeEvent(row))).filter((end) => end.childTurnId === childTurnId);
}

/** The last texts that fit. */
function within(texts: readonly string[]): string[] {
  let room: number = FLOW_LIMITS.answerChars;
  const kept = texts.toReversed().map((text) => {
    const part =
      text.length > room && room > 0
        ? `${text.slice(0, room).toWellFormed()}\n[Cut at ${FLOW_LIMITS.answerChars} characters.]`
        : text;
    const fits = room > 0;
    room -= text.length;
    return fits ? part : '';
  });
  return kept.filter(Boolean).reverse();
}

type Summary = Omit<ChildEnd, keyof ChildTurn | 'isStep' | 'costUsd'>;

async function summaryOf(log: AsyncIterable<LoggedEvent>, turnId: string): Promise<Summary> {
  const said: string[] = [];
  const checkCalls: string[] = [];
  const results = new Map<string, { passed: boolean; detail: string }>();
  let hadEffects = false;
  let startedAt: string | undefined;
  let wanted: Check[] = [];
  let review: Review | undefined;
  const refusals = new Refusals();
  for await (const event of log) {
    if (event.turnId !== turnId) continue;
    if (event.type === 'turn.queued') wanted = event.checks ?? [];
    if (event.type === 'turn.started') startedAt = event.at;
    if (event.type === 'model.finished' && event.text && event.finish !== 'error') said.push(event.text);
    if (event.type === 'checks.started') checkCalls.push(...event.calls.map(({ id }) => id));
    // Its own agents may have had any.
    if (
      event.type === 'child.started' ||
      (event.type === 'tool.started' && event.judged.tier !== 'read' && event.name !== SET_UP)
    )
      hadEffects = true;
    if (event.type === 'tool.finished' && checkCalls.includes(event.callId))
      results.set(event.callId, {
        passed: event.status === 'ok',
        detail: event.text.slice(-DETAIL_CHARS).toWellFormed(),
      });
    if (event.type === 'tool.finished' && event.name === GIVE_VERDICT)
      review = Review.safeParse(event.structuredContent).data;
    refusals.take(event);
    if (event.type !== 'turn.finished') continue;
    const { status, error, changes, stopReason, at } = event;
    return {
      status,
      error,
      changes,
      hadEffects,
      review,
      said: within(said),
      isCutShort: stopReason !== undefined,
      refused: refusals.standing.slice(0, MOST_REFUSED).map((call) => describeRefusal(call)),
      checks: wanted.map((check, index) => ({
        check,
        passed: false,
        detail: 'It was not made.',
        ...results.get(checkCalls[index] ?? ''),
      })),
      durationMs: Date.parse(at) - Date.parse(startedAt ?? at),
    };
  }
  throw new Error(`Turn ${turnId} has ended, and its log does not say so.`);
}

/** Appends a child's end to its parent's log, which wakes the parent. Of several workers that notice it, only one does. */
export async function reportChild(db: Db, child: DueChild): Promise<Appended[]> {
  const { childId, childTurnId, title, isStep, parentId, parentTurnId, position } = child;
  const summary = await summaryOf(pagedLog(db, childId, Math.abs(position) - 1), childTurnId);
  const end = { childId, childTurnId, title, isStep, ...summary, costUsd: await costOfChildTurn(db, childTurnId) };
  return atomically(db, async (tx) => {
    // The parent first, as whoever deletes it takes them.
    await tx.selectFrom('sessions').select('id').where('id', '=', parentId).forNoKeyUpdate().execute();
    const { numUpdatedRows } = await tx
      .updateTable('childTurns')
      .set({ reported: true })
      .where((eb) => eb.and({ turnId: childTurnId, reported: false }))
      .executeTakeFirst();
    return numUpdatedRows
      ? [await appendInput(tx, parentId, { type: 'child.finished', turnId: parentTurnId, ...end })]
      : [];
  });
}
