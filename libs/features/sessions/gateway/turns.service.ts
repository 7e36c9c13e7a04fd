import { randomUUIDv7 } from 'node:crypto';
import { announceInputs, type Bus } from '@muster/bus';
import {
  compactCommand,
  type DraftOf,
  FLOW_LIMITS,
  type Flow,
  hasOwnTerms,
  LIMITS,
  type NewTurn,
  NO_INTENT,
  NO_SAVINGS,
  Refusal,
  refuseArchived,
  type Turn,
  type turnRoutes,
} from '@muster/contracts';
import {
  type Appended,
  allRoles,
  appendDecided,
  atomically,
  type Db,
  lockTurnsOf,
  offerTurn,
  type Policies,
  toCancel,
  updateSession,
} from '@muster/db';
import { termsForTurn } from '@muster/features/models/queries';
import type { Call, Idempotency } from '@muster/gateway-kit';
import { checkTurnLimits, countTurn, maskScopeOf, traceRequest, withinTurnLimits } from '@muster/gateway-kit';
import { inferIntent } from '@muster/policy';
import type { Logger, Tracing } from '@muster/service-kit';
import { attachmentsOf } from '../queries/attachments.ts';
import { getTurn } from '../queries/turns.ts';
import { type Asked, type Continuation, continuationOf, retryOf } from './continuing.ts';
import type { TurnHooks, TurnRequest, TurnTerms } from './hooks.ts';
import { earlierMessages, toSend, withNotice } from './inputs.ts';

type TakingUp = Call<typeof turnRoutes.continueTurn> | Call<typeof turnRoutes.retryTurn>;
type Sending = Call<typeof turnRoutes.createTurn> | Call<typeof turnRoutes.openPullRequest> | TakingUp;
type Queued = DraftOf<'turn.queued'>;

/** A turn that has just been queued, which needs no query to describe. */
const queuedTurn = ({ turnId: id, userId, intent }: Queued, sessionId: string, createdAt: string): Turn => ({
  id,
  sessionId,
  userId,
  status: 'queued',
  text: '',
  error: null,
  stopReason: null,
  intent,
  changes: null,
  instructions: [],
  context: NO_SAVINGS,
  createdAt,
});

/** Appends people's inputs to a session's log, and wakes a worker for them. */
export class TurnsService {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly idempotency: Idempotency,
    private readonly policies: Policies,
    private readonly hooks: TurnHooks,
    private readonly tracing: Tracing,
    private readonly logger: Logger,
  ) {}

  async send(call: Sending, body: NewTurn, flow?: Flow, continued?: Continuation): Promise<Turn> {
    const { view, user, team } = call;
    refuseArchived(view.copy.settings);
    const request = { view, body, choice: this.policies.choice(view.workspaceModels, team) };
    const { replaced, ...terms } = await this.termsOf(request);
    const { afterFailure, priority, onAsk, editorContext, system } = body;
    // The turn under way keeps its role and terms, so a message with its own waits.
    const whenBusy = (body.role || hasOwnTerms(body)) && body.whenBusy === 'steer' ? 'queue' : body.whenBusy;
    const asked: Asked =
      continued?.same ?? (flow ? { text: body.text, flow } : await this.expanded(call, await this.flowOf(request)));
    const masker = await this.policies.masker(maskScopeOf(view, user));
    const message = masker.maskAll({ whenBusy, afterFailure, priority, onAsk, editorContext, system, ...asked });
    const queued: Queued = {
      type: 'turn.queued',
      turnId: randomUUIDv7(),
      userId: user.id,
      ...message,
      compact: message.flow || message.typed || view.session.agent ? undefined : compactCommand(message.text),
      intent: continued?.intent ?? (flow ? NO_INTENT : inferIntent(body.text)),
      ...terms,
      tuning: { ...terms.tuning, ...body.tuning },
      maxOutputTokens: body.maxOutputTokens,
      ancestors: view.ancestors ?? undefined,
      mode: view.session.mode,
      maxSteps: continued?.same?.maxSteps ?? view.session.maxSteps,
      tools: view.copy.settings.tools,
      programs: view.copy.settings.programs,
      trace: traceRequest(this.tracing, call),
    };

    const { attachments, history } = body;
    const isPlain = !continued && !replaced && !attachments?.length && !history?.length;
    const offered = isPlain && (await this.offer(call, queued));
    if (offered) return offered;

    // It stays empty for a request that repeats an Idempotency-Key.
    const appended: [sessionId: string, Appended[]][] = [];
    const create = async (tx: Db): Promise<Turn> => {
      await continued?.check(tx);
      if (attachments?.length)
        queued.attachments = masker.maskAll(await attachmentsOf(tx, view.session.id, attachments));
      if (history?.length) queued.history = masker.maskAll(await earlierMessages(tx, view.session.id, history));
      const result = await this.append(tx, call, queued, replaced);
      appended.push(...result.appended);
      return result.turn;
    };
    const turn = await atomically(this.db, async (tx) => {
      await lockTurnsOf(tx, user.id);
      return this.idempotency.once(call, create, tx);
    });
    for (const [sessionId, inputs] of appended) this.announce(sessionId, inputs);
    return turn;
  }

  async openPullRequest(call: Call<typeof turnRoutes.openPullRequest>): Promise<Turn> {
    if (call.view.copy.source.kind !== 'git')
      throw new Refusal('invalid_request', 'Only a workspace from git has pull requests.');
    const text = `Open a pull request: ${call.body.title}`;
    return this.send(call, { text, whenBusy: 'queue', priority: 'normal' }, { kind: 'pull_request', ...call.body });
  }

  continue(call: Call<typeof turnRoutes.continueTurn>): Promise<Turn> {
    return this.takeUp(call, continuationOf);
  }

  retry(call: Call<typeof turnRoutes.retryTurn>): Promise<Turn> {
    return this.takeUp(call, retryOf);
  }

  private async takeUp(call: TakingUp, how: typeof retryOf): Promise<Turn> {
    const continued = await how(this.db, {
      turnId: call.params.id,
      senderId: call.user.id,
      session: call.view.session,
    });
    return this.send(call, continued.body, undefined, continued);
  }

  async cancel(sessionId: string, turnId: string, userId: string): Promise<Turn> {
    const appended = await appendDecided(this.db, sessionId, (open) =>
      toCancel(
        open.find(({ id }) => id === turnId),
        userId,
      ),
    );
    this.announce(sessionId, appended);
    return getTurn(this.db, turnId);
  }

  private async termsOf(request: TurnRequest): Promise<TurnTerms> {
    for (const hook of this.hooks.entries) {
      const terms = hook.terms?.(request);
      if (terms) return terms;
    }
    const { view, choice, body } = request;
    return termsForTurn(this.db, view, { choice, roles: await this.policies.cached(allRoles), asked: body.role });
  }

  private async flowOf(request: TurnRequest): Promise<Asked> {
    const hook = this.hooks.entries.find(({ flow }) => flow);
    return hook?.flow?.(request) ?? { text: request.body.text };
  }

  /** What a command expands to is never read for a further command, nor for the sender's intent. */
  private async expanded({ user, view }: Sending, asked: Asked): Promise<Asked> {
    const text = await this.hooks.entries.find(({ expand }) => expand)?.expand?.(user, view, asked.text);
    if (text === undefined) return asked;
    const most = asked.flow ? FLOW_LIMITS.goalChars : LIMITS.turnTextChars;
    if (text.length > most) throw new Refusal('invalid_request', `text: expanded, it has over ${most} characters.`);
    return { ...asked, text, typed: asked.text };
  }

  /** Most turns need no transaction, and share one statement with their keys and limits. Undefined if this one is not such. */
  private async offer(call: Sending, queued: Queued): Promise<Turn | undefined> {
    const turn = queuedTurn(queued, call.view.session.id, new Date().toISOString());
    const { sessionId, createdAt: at } = turn;
    const end = await offerTurn(this.db, sessionId, queued, at, {
      ...withinTurnLimits(call.user, call.team),
      // In an idle session, every way of sending queues a turn.
      onlyIfIdle: queued.whenBusy !== 'queue',
      keyed: this.idempotency.rowFor(call, turn),
    });
    if (!end) return undefined;
    this.announce(sessionId, [{ event: { ...queued, seq: end.lastSeq, at }, owner: end.owner }]);
    return turn;
  }

  private async append(
    db: Db,
    { view, user, team }: Sending,
    queued: Queued,
    replaced: string | undefined,
  ): Promise<{ turn: Turn; appended: [string, Appended[]][] }> {
    const sessionId = view.session.id;
    await countTurn(db, user, team);
    const own = await appendDecided(db, sessionId, (open) => withNotice(toSend(queued, open), replaced));
    // A steer that joins a turn makes none.
    if (own.some(({ event }) => event.type === 'turn.queued')) await checkTurnLimits(db, user, team, sessionId);
    const appended: [string, Appended[]][] = [[sessionId, own]];
    const first = own[0]?.event;
    if (first?.type === 'turn.steered')
      for (const hook of this.hooks.entries) appended.push(...((await hook.steered?.(db, first)) ?? []));
    if (own.some(({ event }) => event.type === 'notice')) await updateSession(db, sessionId, { model: null });
    return { turn: await getTurn(db, own.at(-1)?.event.turnId ?? queued.turnId), appended };
  }

  private announce(sessionId: string, appended: readonly Appended[]): void {
    announceInputs(this.bus, sessionId, appended);
    for (const { event } of appended) {
      const about = { sessionId, turnId: event.turnId, type: event.type };
      this.logger.info({ ...about, userId: 'userId' in event ? event.userId : undefined }, 'input accepted');
      if ('text' in event) this.logger.debug({ ...about, text: event.text }, `words of ${event.type}`);
    }
  }
}
