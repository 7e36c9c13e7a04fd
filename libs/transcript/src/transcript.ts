import type { Check, Checklist, ChildEnd, DraftOf, LiveEvent, LoggedEvent, SessionEvent, ToolCall } from '@muster/api';
import { checklistIn, isFlowTool, unwrapped } from '@muster/api';
import { RowList } from './row-list.ts';
import type {
  CallResult,
  CallRow,
  ChildFinished,
  ChildStarted,
  MemoryRow,
  MessageRow,
  NoticeRow,
  OpenTurn,
  Row,
  WindowUse,
} from './rows.ts';
import type { Snapshot } from './snapshot.ts';
import { recordSpan, type Span } from './spans.ts';
import { chargeOf, NO_SPEND, withCharge, withChild } from './spend.ts';
import { StreamedTexts } from './streamed-texts.ts';
import { UnseenMedia } from './unseen-media.ts';
import type { AnswerFinished, Update } from './updates.ts';

type Logged<Type extends LoggedEvent['type']> = Extract<LoggedEvent, { type: Type }>;

const keysOf = ({ seq, turnId }: LoggedEvent): Pick<Row, 'key' | 'turnId'> => ({ key: String(seq), turnId });

const footerKey = (turnId: string): string => `end ${turnId}`;

function messageRow(event: Logged<'turn.queued' | 'turn.steered'>): MessageRow {
  const { seq, turnId, userId, text, typed, at, intent, attachments } = event;
  const words = typed ? { text: typed, expanded: text } : { text };
  const row = { kind: 'message', key: String(seq), turnId, userId, ...words, at, intent, attachments } as const;
  if (event.type === 'turn.steered') return { ...row, isSteer: true };
  const { run, round, from, role, checks, history, flow, retries } = event;
  return {
    ...row,
    isSteer: false,
    run,
    round,
    from,
    role: role?.name,
    checks,
    history,
    flow,
    isRetry: retries !== undefined,
  };
}

/** The first paragraph of a failed flow says what went wrong, which the turn's footer shows already. */
const flowAnswerRow = ({ turnId, status, text }: CallResult): Row => ({
  kind: 'answer',
  key: `answer ${turnId}`,
  turnId,
  text: status === 'ok' ? text : text.split('\n\n').slice(1).join('\n\n'),
  reasoning: '',
  isOfFlow: true,
  end: { finish: 'stop', isLast: true },
});

function answerStatus({ finish, outside, summary }: DraftOf<'model.finished'>): AnswerFinished['status'] {
  if (finish === 'error') return 'failed';
  if (finish === 'unknown') return outside ? 'interrupted' : 'lost';
  return summary === undefined ? 'answered' : 'summary';
}

/**
 * The reducer from a session's events to what a person sees. A view that can redraw reads `snapshot()`, and a view that
 * can only append uses the updates that `apply` returns. The same log gives the same rows, whenever one began to watch.
 */
export class Transcript {
  /** Of the last logged event. An event at or before it is ignored. */
  seq = 0;
  private readonly rows = new RowList();
  private readonly streamed = new StreamedTexts();
  private readonly unseenMedia = new UnseenMedia();
  private readonly queued = new Map<string, MessageRow>();
  private readonly spans = new Map<string, Map<string, Span>>();
  private readonly callIdByApproval = new Map<string, string>();
  private readonly callIdByRunningChild = new Map<string, string>();
  /** By the child's turn. A quick child's end can be logged before its start. */
  private readonly earlyChildEnds = new Map<string, ChildEnd>();
  private turn: OpenTurn | undefined;
  private window: WindowUse | undefined;
  /** The last request, if it is to be tried again. A run of the same failure is one row. */
  private retried: { callId: string; code: string } | undefined;
  private checklist: Checklist = [];
  /** Of the open turn. */
  private checks: readonly Check[] = [];

  apply(event: SessionEvent): Update[] {
    if (!('seq' in event)) return this.applyLive(event);
    if (event.seq <= this.seq) return [];
    this.seq = event.seq;
    const spans = this.spans.get(event.turnId) ?? new Map();
    this.spans.set(event.turnId, spans);
    recordSpan(spans, event);
    return this.applyLogged(event);
  }

  snapshot(): Snapshot {
    return {
      rows: this.rows.toArray(),
      queued: [...this.queued.values()],
      turn: this.turn,
      window: this.window,
      checklist: this.checklist,
      spans: this.spans,
      hasRunningChildren: this.callIdByRunningChild.size > 0,
      runningChildTurnIds: [...this.callIdByRunningChild.keys()],
    };
  }

  /** Frees what has finished, so that a reader who only uses the updates can go through a log of any length. */
  dropFinished(): void {
    this.rows.dropFinished();
    this.spans.clear();
  }

  private applyLive(event: LiveEvent): Update[] {
    const { type, callId, offset } = event;
    const text = this.streamed.add(event);
    const grow = (soFar: string): string => soFar.slice(0, offset) + event.text;
    if (type === 'tool.output') {
      const row = this.rows.change('call', callId, ({ output }) => ({ output: grow(output) }));
      return row ? [{ kind: 'output-added', row, text }] : [];
    }
    const channel = type === 'text.delta' ? 'text' : 'reasoning';
    this.rows.change('answer', callId, (row) => ({ [channel]: grow(row[channel]) }));
    return text ? [{ kind: 'text-added', channel, callId, text }] : [];
  }

  private applyLogged(event: LoggedEvent): Update[] {
    switch (event.type) {
      case 'turn.queued':
      case 'turn.steered':
        return this.messageSent(messageRow(event));
      case 'turn.held': {
        const row = this.queued.get(event.turnId);
        if (row) this.queued.set(row.turnId, { ...row, heldUntil: event.until });
        return [];
      }
      case 'turn.started':
        return this.turnStarted(event);
      case 'turn.cancel_requested':
        this.changeTurn({ isStopping: true });
        return [];
      case 'turn.finished':
        return this.turnFinished(event);

      case 'model.started':
        return this.modelStarted(event);
      case 'model.finished':
        return this.modelFinished(event);

      case 'flow.started':
      case 'setup.started':
        return event.calls.map((call) => this.addCall(event.turnId, call));
      case 'checks.started':
        return [
          ...this.addNotice(event),
          ...event.calls.map((call, index) => this.addCall(event.turnId, call, { check: this.checks[index] })),
        ];
      case 'program.waiting':
        this.rows.change('call', event.callId, ({ output }) => ({ output: output + event.printed }));
        return event.calls.map((call) => this.addCall(event.turnId, call));
      case 'tool.started': {
        const row = this.rows.change('call', event.callId, () => ({ startedAt: event.at }));
        return row ? [{ kind: 'call-started', row }] : [];
      }
      case 'tool.finished':
        return this.toolFinished(event);
      case 'process.started':
        this.rows.change('call', event.callId, () => ({ process: { isRunning: true } }));
        return [];
      case 'process.ended':
        this.rows.change('call', event.callId, () => ({ process: { isRunning: false, exitCode: event.exitCode } }));
        return [];

      case 'approval.requested':
        return this.approvalRequested(event);
      case 'approval.decided':
        return this.approvalDecided(event);
      case 'child.started':
        return this.childStarted(event);
      case 'child.finished':
        return this.childFinished(event);

      case 'changes.restored':
        return this.changesRestored(event);
      case 'context.compacted':
        this.window = { ...this.window, tokens: event.tokens };
        return this.addNotice(event);
      case 'hooks.ran':
        return event.failures ? this.addNotice(event) : [];
      case 'attachments.withdrawn':
      case 'instructions.skipped':
      case 'session.continued':
      case 'tool.resolved':
      case 'notice':
        return this.addNotice(event);
      case 'memory.recalled':
      case 'memory.proposed':
      case 'memory.skipped':
      case 'knowledge.recalled':
        return this.addMemory(event);
      default:
        return [];
    }
  }

  private messageSent(row: MessageRow): Update[] {
    if (row.isSteer) this.addMessage(row);
    else this.queued.set(row.turnId, row);
    return [{ kind: 'message-sent', row }];
  }

  private addMessage(row: MessageRow): void {
    this.rows.add(row);
    this.unseenMedia.add(row);
  }

  /** A message's row goes where its turn starts, and not where it was sent. */
  private dequeue(turnId: string, { isShown }: { isShown: boolean }): Update[] {
    const row = this.queued.get(turnId);
    if (!row) return [];
    this.queued.delete(turnId);
    if (isShown) this.addMessage(row);
    return [{ kind: 'message-dequeued', row }];
  }

  private turnStarted({ turnId, at }: Logged<'turn.started'>): Update[] {
    const { userId = '', run, checks } = this.queued.get(turnId) ?? {};
    this.checks = checks ?? run?.checks ?? [];
    this.turn = {
      id: turnId,
      userId,
      startedAt: at,
      model: '',
      spend: NO_SPEND,
      isWaiting: false,
      isStopping: false,
      isSummarising: false,
    };
    return this.dequeue(turnId, { isShown: true });
  }

  private turnFinished(end: Logged<'turn.finished'>): Update[] {
    const { turn } = this;
    const { turnId, at } = end;
    // A turn that was cancelled in the queue gets no rows in the middle of the turn that is running.
    // Nor does a held one that was taken out. One whose time ran out does, so that its words are not lost.
    const isTakenOut = !end.error && at < (this.queued.get(turnId)?.heldUntil ?? at);
    const isShown = turn ? turn.id === turnId : !isTakenOut;
    const dequeued = this.dequeue(turnId, { isShown });
    if (isShown) {
      const ran = turn && { model: turn.model, spend: turn.spend, ms: Date.parse(at) - Date.parse(turn.startedAt) };
      this.rows.add({ kind: 'footer', key: footerKey(turnId), turnId, end, ran, undone: [] });
      this.turn = undefined;
      // It ended while it waited, so the try that was announced will not come.
      if (this.retried) this.rows.remove(this.retried.callId);
      this.retried = undefined;
    }
    return [...dequeued, { kind: 'turn-finished', end }];
  }

  private modelStarted(event: Logged<'model.started'>): Update[] {
    const { turnId, callId, model, summary, context, outside } = event;
    if (summary) {
      this.changeTurn({ isSummarising: true, model: this.turn?.model || model });
      return [];
    }
    // An outside agent is given paths, and opens what it can.
    for (const [key, unseen] of outside ? [] : this.unseenMedia.leftOutOf(event))
      this.rows.change('message', key, () => ({ unseen }));
    this.window = context ?? this.window;
    this.changeTurn({ model, isSummarising: false });
    this.rows.add({ kind: 'answer', key: callId, turnId, text: '', reasoning: '' });
    return [];
  }

  private modelFinished(event: Logged<'model.finished'>): Update[] {
    const { turnId, callId, text, reasoning, finish, error, retryAt, toolCalls } = event;
    if (answerStatus(event) === 'answered') this.unseenMedia.answered();
    const charge = chargeOf(event);
    if (charge && this.turn) this.changeTurn({ spend: withCharge(this.turn.spend, charge) });
    const end = { finish, error, retryAt, isLast: !toolCalls.length };
    this.rows.change('answer', callId, () => ({ text, reasoning, end }));
    const reportedKey = `reported ${turnId}`;
    if (toolCalls.some(({ execution }) => execution === 'external') && !this.rows.has(reportedKey))
      this.rows.add({ kind: 'reported', key: reportedKey, turnId });

    const streamed = this.streamed.finish(callId);
    const rest = { text: text.slice(streamed['text.delta']), reasoning: reasoning.slice(streamed['reasoning.delta']) };
    const retry =
      retryAt && error
        ? {
            error,
            at: retryAt,
            waitMs: Date.parse(retryAt) - Date.parse(event.at),
            isRepeat: error.code === this.retried?.code,
          }
        : undefined;
    if (retry?.isRepeat && this.retried) this.rows.remove(this.retried.callId);
    this.retried = retry && { callId, code: retry.error.code };
    return [
      { kind: 'answer-finished', callId, text, rest, status: answerStatus(event), retry, charge },
      ...toolCalls.map((call) => this.addCall(turnId, unwrapped(call), { modelCall: call })),
    ];
  }

  private addCall(turnId: string, call: ToolCall, origin: Pick<CallRow, 'check' | 'modelCall'> = {}): Update {
    const row: CallRow = { kind: 'call', key: call.id, turnId, call, output: '', nested: [], ...origin };
    this.rows.add(row);
    return { kind: 'call-added', row };
  }

  private toolFinished(result: CallResult): Update[] {
    const isFlow = isFlowTool(result.name);
    if (isFlow && result.callId === result.turnId) this.rows.add(flowAnswerRow(result));
    const row = this.rows.change('call', result.callId, () => ({ result, output: '' }));
    const wasStreamed = 'tool.output' in this.streamed.finish(result.callId);
    const finished: Update = { kind: isFlow ? 'flow-finished' : 'call-finished', row, result, wasStreamed };
    const checklist = row && result.status === 'ok' ? checklistIn(row.call) : undefined;
    if (!checklist) return [finished];
    this.checklist = checklist;
    return [finished, { kind: 'checklist-updated', checklist }];
  }

  private approvalRequested(request: Logged<'approval.requested'>): Update[] {
    this.callIdByApproval.set(request.approvalId, request.callId);
    this.changeTurn({ isWaiting: true });
    this.rows.change('call', request.callId, () => ({ asked: request, decided: undefined }));
    return [{ kind: 'approval-requested', request }];
  }

  private approvalDecided(decision: Logged<'approval.decided'>): Update[] {
    const callId = this.callIdByApproval.get(decision.approvalId);
    this.callIdByApproval.delete(decision.approvalId);
    this.changeTurn({ isWaiting: false });
    if (callId) this.rows.change('call', callId, () => ({ decided: decision }));
    return [{ kind: 'approval-decided', decision }];
  }

  private childStarted(child: ChildStarted): Update[] {
    const end = this.earlyChildEnds.get(child.childTurnId);
    if (!end) this.callIdByRunningChild.set(child.childTurnId, child.callId);
    this.rows.change('call', child.callId, () => ({ child: { ...child, end } }));
    return [{ kind: 'child-started', child }];
  }

  private childFinished(end: ChildFinished): Update[] {
    const callId = this.callIdByRunningChild.get(end.childTurnId);
    this.callIdByRunningChild.delete(end.childTurnId);
    if (callId) this.rows.change('call', callId, ({ child }) => ({ child: child && { ...child, end } }));
    else this.earlyChildEnds.set(end.childTurnId, end);
    // A child can outlive the turn that started it.
    if (this.turn?.id === end.turnId) this.changeTurn({ spend: withChild(this.turn.spend, end) });
    else
      this.rows.change('footer', footerKey(end.turnId), ({ ran }) => ({
        ran: ran && { ...ran, spend: withChild(ran.spend, end) },
      }));
    return [{ kind: 'child-finished', end }];
  }

  private changesRestored(event: Logged<'changes.restored'>): Update[] {
    const { turnId, direction, paths } = event;
    this.rows.change('footer', footerKey(turnId), ({ undone }) => ({
      undone:
        direction === 'undo' ? [...new Set([...undone, ...paths])] : undone.filter((path) => !paths.includes(path)),
    }));
    return this.addNotice(event);
  }

  private addNotice(event: Logged<NoticeRow['event']['type']>): Update[] {
    this.rows.add({ kind: 'notice', ...keysOf(event), event });
    return [{ kind: 'notice', event }];
  }

  private addMemory(event: Logged<MemoryRow['event']['type']>): Update[] {
    this.rows.add({ kind: 'memory', ...keysOf(event), event });
    return [{ kind: 'notice', event }];
  }

  private changeTurn(changes: Partial<OpenTurn>): void {
    this.turn &&= { ...this.turn, ...changes };
  }
}
