import { type DraftOf, type EventDraft, type Finish, NO_SAVINGS, unwrapped } from '@muster/contracts';
import {
  afterCompaction,
  afterOverflow,
  afterResults,
  afterSummaryCall,
  afterWithdrawal,
  countedBy,
  saidIn,
  withResultCounted,
  withWithdrawalsUndone,
} from './context/fold.ts';
import { afterRecall } from './memory/state.ts';
import { afterWaiting, NOT_BEGUN } from './programs/state.ts';
import { callResolved, changesRestored, unattendedNote } from './prompts.ts';
import type {
  ActiveTurn,
  FollowedFile,
  Message,
  Phase,
  QueuedTurn,
  SessionState,
  StepCall,
  UserMessage,
} from './state.ts';
import { EMPTY_SESSION } from './state.ts';

const FRESH = {
  phase: { kind: 'ready' },
  steps: 0,
  failures: { total: 0, inARow: 0 },
  crashes: 0,
  pauses: 0,
  unanswered: false,
  outOfSteps: false,
  cancelRequested: false,
  checked: false,
  unheard: false,
  modelLacksPrograms: false,
  mayHaveChanged: false,
  followed: [],
  context: undefined,
  mediaSent: [],
  suspects: [],
  isCompacted: false,
  summary: undefined,
  hasOverflowed: false,
  ceiling: undefined,
  savings: NO_SAVINGS,
  isHooked: false,
  rewrite: {},
} as const;

const note = (text: string): UserMessage => ({ role: 'user', text });

/** The files come first, so that the words come last. */
function sentIn({
  turnId,
  text,
  attachments,
}: Pick<DraftOf<'turn.steered'>, 'turnId' | 'text' | 'attachments'>): UserMessage[] {
  const from = { kind: 'person', turnId } as const;
  return [
    ...(attachments?.length ? [{ ...note(''), from, attachments }] : []),
    ...(/\S/.test(text) ? [{ ...note(text), from }] : []),
  ];
}

/** The state of a session after one more event. */
export function apply(state: SessionState, event: EventDraft): SessionState {
  // These belong to a turn that may have ended long ago.
  if (event.type === 'process.ended') return event.text ? withNews(state, event.text, true) : state;
  if (event.type === 'changes.restored') return withNews(state, changesRestored(event), false);
  if (event.type === 'tool.resolved') return withNews(state, callResolved(event), false);
  if (state.turn?.id === event.turnId) return applyToActive(state, state.turn, event);
  const others = state.queue.filter((turn) => turn.id !== event.turnId);
  const queued = state.queue.find((turn) => turn.id === event.turnId);
  switch (event.type) {
    case 'turn.queued': {
      const { turnId: id, userId, model, fallbacks, tuning, priority, mode, maxSteps } = event;
      const { editorContext, intent, tools, programs, run, compact } = event;
      const opening = run && !state.history.length ? sentIn({ turnId: id, text: unattendedNote(run) }) : [];
      const turn: QueuedTurn = {
        ...{
          id,
          userId,
          model,
          fallbacks,
          tuning,
          priority,
          mode,
          maxSteps,
          inputs: compact ? [] : [...opening, ...sentIn(event)],
          // What a process printed is nobody's message.
          heard: compact || event.wakes ? [] : [event.text],
          wanted: compact && { cause: 'person', text: compact.focus },
        },
        ...{ editorContext, intent, tools, programs, run },
      };
      return { ...state, queue: event.whenBusy === 'interrupt' ? [turn, ...others] : [...others, turn] };
    }
    case 'turn.steered': {
      const steer = (turn: QueuedTurn): QueuedTurn => ({ ...turn, ...steered(turn, event) });
      return { ...state, queue: state.queue.map((turn) => (turn === queued ? steer(turn) : turn)) };
    }
    case 'turn.started':
      return queued
        ? {
            ...state,
            turn: { ...queued, ...FRESH, inputs: [...state.news, ...queued.inputs] },
            queue: others,
            news: [],
            attachments: withAttachments(state, queued.inputs),
          }
        : state;
    case 'turn.finished':
      return { ...state, queue: others };
    default:
      return state;
  }
}

const steered = (turn: QueuedTurn, event: DraftOf<'turn.steered'>): Partial<QueuedTurn> => ({
  inputs: [...turn.inputs, ...sentIn(event)],
  heard: [...turn.heard, event.text],
  intent: event.intent,
  editorContext: event.editorContext ?? turn.editorContext,
});

const withAttachments = ({ attachments }: SessionState, sent: readonly UserMessage[]): SessionState['attachments'] => [
  ...attachments,
  ...sent
    .flatMap((message) => message.attachments ?? [])
    .filter((file) => !attachments.some(({ path }) => path === file.path))
    .map(({ path, expiresAt }) => ({ path, expiresAt })),
];

function withNews(state: SessionState, text: string, needsAnswer: boolean): SessionState {
  const { turn } = state;
  if (!turn) return { ...state, news: [...state.news, note(text)] };
  return {
    ...state,
    turn: { ...turn, inputs: [...turn.inputs, note(text)], unanswered: turn.unanswered || needsAnswer },
  };
}

function withInstructions(
  state: SessionState,
  turn: ActiveTurn,
  event: DraftOf<'instructions.followed'>,
): SessionState {
  const { folder, path, digest, text } = event;
  const replacing = (files: readonly FollowedFile[]): FollowedFile[] => [
    ...files.filter((file) => file.folder !== folder),
    ...(path ? [{ folder, path, digest }] : []),
  ];
  const told: UserMessage[] =
    text === undefined ? [] : [{ ...note(text), from: { kind: 'instructions', folder, digest } }];
  // They go before the person's words, so that those come last.
  const inputs = folder ? [...turn.inputs, ...told] : [...told, ...turn.inputs];
  return {
    ...state,
    instructions: replacing(state.instructions),
    turn: { ...turn, inputs, followed: replacing(turn.followed) },
  };
}

function applyToActive(state: SessionState, turn: ActiveTurn, event: EventDraft): SessionState {
  const change = (fields: Partial<ActiveTurn>, added: readonly Message[] = []): SessionState => ({
    ...state,
    history: added.length ? [...state.history, ...added] : state.history,
    turn: { ...turn, ...fields },
  });
  switch (event.type) {
    case 'turn.queued':
    case 'turn.started':
    case 'process.started':
    case 'process.ended':
    case 'changes.restored':
    case 'tool.resolved':
      return state;
    case 'turn.steered':
      return {
        ...change({ ...steered(turn, event), unanswered: true, isHooked: false }),
        attachments: withAttachments(state, sentIn(event)),
      };
    case 'context.compacted':
      return afterCompaction(state, turn, event);
    case 'attachments.withdrawn':
      return afterWithdrawal(state, turn, event);
    case 'instructions.followed':
      return withInstructions(state, turn, event);
    case 'index.listed':
      return {
        ...change({ inputs: [{ ...note(event.text), from: { kind: 'index' } }, ...turn.inputs] }),
        index: event.text,
      };
    case 'topic.followed':
    case 'memory.recalled':
    case 'memory.proposed':
    case 'knowledge.recalled':
      return afterRecall(state, turn, event);
    case 'hooks.ran':
      if (event.point !== 'before_model') return state;
      return {
        ...change({ isHooked: true, rewrite: event.rewrite ?? turn.rewrite }),
        replaced: event.rewrite?.replace ?? state.replaced,
      };
    case 'turn.cancel_requested':
      return change({ cancelRequested: true });
    case 'notice': {
      const { code, model } = event;
      const fallbacks = turn.fallbacks.filter((other) => other !== model);
      const failures = { ...turn.failures, inARow: 0 };
      const changed = change({
        model,
        fallbacks,
        failures,
        phase: { kind: 'ready' },
        isCompacted: false,
        ceiling: undefined,
      });
      return code === 'text_mode' ? { ...changed, inTextMode: [...state.inTextMode, model] } : changed;
    }
    case 'context.added':
      return change({
        inputs: [...turn.inputs, note(event.text)],
        unanswered: turn.unanswered || event.source === 'turn_end',
        outOfSteps: turn.outOfSteps || event.source === 'step_limit',
      });
    case 'model.started': {
      const { callId, holdUsd, summary: piece, context, media: mediaSent = [], programs } = event;
      const phase: Phase = { kind: 'calling', callId, holdUsd, piece };
      if (piece) return change({ phase });
      const reset = { inputs: [], heard: [], unanswered: false, checked: false, isCompacted: false };
      return change({ ...reset, phase, context, mediaSent, modelLacksPrograms: programs === false }, turn.inputs);
    }
    case 'model.finished':
      if (turn.phase.kind === 'calling' && turn.phase.piece)
        return change(afterSummaryCall(turn, turn.phase.piece, event));
      return {
        ...change(afterModel(turn, event), answerIn(event, turn.model)),
        counted: countedBy(state, turn, event),
      };
    case 'approval.requested':
      return change(...afterTool(turn, event.callId, { asked: event, decided: undefined }));
    case 'approval.decided': {
      const call = allCalls(turn).find(({ asked }) => asked?.approvalId === event.approvalId);
      if (!call) return state;
      const [fields] = afterTool(turn, call.id, { decided: event });
      return change({ ...fields, unheard: turn.unheard || event.decision === 'expired' });
    }
    case 'checks.started': {
      const calls = event.calls.map((call): StepCall => ({ ...call, isCheck: true }));
      const finish = turn.phase.kind === 'answered' ? turn.phase.finish : 'stop';
      return change({ phase: { kind: 'tools', calls, finish }, checked: true });
    }
    case 'program.waiting': {
      const program = allCalls(turn).find(({ id }) => id === event.callId)?.program ?? NOT_BEGUN;
      return change(...afterTool(turn, event.callId, { program: afterWaiting(program, event) }));
    }
    case 'program.stored':
      return {
        ...state,
        store: new Map(
          [...new Map([...state.store, ...event.changes])].flatMap(([key, json]) =>
            json === null ? [] : [[key, json]],
          ),
        ),
      };
    case 'tool.started': {
      // Any other call without a runner has its result in the same commit.
      const [fields] = afterTool(turn, event.callId, {
        runner: event.runner,
        judged: event.judged,
        ...(event.runner ? {} : { program: NOT_BEGUN }),
      });
      return change({ ...fields, mayHaveChanged: turn.mayHaveChanged || event.judged.tier !== 'read' });
    }
    case 'tool.finished': {
      const { status, text, images, structuredContent, wholeText, parentId } = event;
      const result = { status, text, ...(images && { images }), ...(parentId && { structuredContent, wholeText }) };
      const changed = change(...afterTool(turn, event.callId, { result, program: undefined }));
      const counted = withResultCounted(changed, event);
      return status === 'ok' ? { ...counted, seen: seenAfter(state.seen, turn, event.callId) } : counted;
    }
    case 'turn.finished':
      return { ...withWithdrawalsUndone(change({}, turn.inputs), turn), turn: null };
  }
}

/** A search or a blind edit does not count: it shows only a part. */
function seenAfter(seen: ReadonlySet<string>, turn: ActiveTurn, callId: string): ReadonlySet<string> {
  const call = allCalls(turn).find(({ id }) => id === callId);
  const targets = call?.judged?.targets ?? [];
  const whole = targets.filter(({ use, found }, at) => {
    if (use === 'read') return call?.name === 'read_file';
    // What arrives has left the path before it.
    return use === 'arrive' ? seen.has(targets[at - 1]?.resolved ?? '') : use === 'replace' || found === 'nothing';
  });
  const fresh = whole.flatMap(({ resolved }) => (resolved && !seen.has(resolved) ? resolved : []));
  return fresh.length ? new Set([...seen, ...fresh]) : seen;
}

export const foldAll = (events: readonly EventDraft[]): SessionState => events.reduce(apply, EMPTY_SESSION);

/** The step's calls, and those of its program. */
const allCalls = ({ phase }: ActiveTurn): StepCall[] =>
  phase.kind === 'tools' ? phase.calls.flatMap((call) => [call, ...(call.program?.calls ?? [])]) : [];

function answerIn(event: DraftOf<'model.finished'>, model: string): Message[] {
  const { finish, text, reasoning, toolCalls, native, usage, estimated } = event;
  const tokens =
    usage && !estimated ? usage.input + usage.cacheRead + usage.cacheWrite + usage.output + usage.reasoning : undefined;
  const usable = finish !== 'error' && (text !== '' || toolCalls.length > 0 || native);
  return usable ? [{ role: 'assistant', text, reasoning, toolCalls, model, tokens, native }] : [];
}

function afterModel(turn: ActiveTurn, event: DraftOf<'model.finished'>): Partial<ActiveTurn> {
  const { finish, error, retryAt, toolCalls } = event;
  const { total, inARow } = turn.failures;
  if (finish === 'unknown') return { phase: { kind: 'ready' }, crashes: turn.crashes + 1 };
  if (error) {
    const phase: Phase = retryAt ? { kind: 'ready', notBefore: retryAt } : { kind: 'failed', error };
    const isOverflow = error.code === 'context_overflow' && retryAt;
    return { phase, failures: { total: total + 1, inARow: inARow + 1 }, ...(isOverflow && afterOverflow(turn, event)) };
  }
  const phase: Phase = toolCalls.length
    ? { kind: 'tools', calls: toolCalls.map(unwrapped), finish }
    : { kind: 'answered', finish };
  const pauses = finish === 'pause' && !toolCalls.length ? turn.pauses + 1 : 0;
  return {
    phase,
    steps: turn.steps + 1,
    failures: { total, inARow: 0 },
    crashes: 0,
    pauses,
    hasOverflowed: false,
    suspects: [],
    isHooked: false,
  };
}

/** Results enter the history together and in the order of their calls, whichever ended first. */
function afterTool(turn: ActiveTurn, callId: string, news: Partial<StepCall>): [Partial<ActiveTurn>, Message[]] {
  if (turn.phase.kind !== 'tools') return [{}, []];
  const { finish } = turn.phase;
  const withNews = (call: StepCall): StepCall => {
    if (call.id === callId) return { ...call, ...news };
    return call.program && callId.startsWith(call.id)
      ? { ...call, program: { ...call.program, calls: call.program.calls.map(withNews) } }
      : call;
  };
  const calls = turn.phase.calls.map(withNews);
  const results = calls.flatMap((call): Message[] =>
    call.result ? [{ role: 'tool', callId: call.id, name: call.name, ...call.result, ...saidIn(turn, call) }] : [],
  );
  if (results.length < calls.length) return [{ phase: { kind: 'tools', calls, finish } }, []];
  if (turn.checked) return [{ phase: { kind: 'answered', finish } }, []];
  const phase: Phase = mayUseTools(turn, finish) ? { kind: 'ready' } : { kind: 'answered', finish };
  return [{ phase, ...afterResults(calls) }, results];
}

/** A reply that was cut short or filtered may still hold calls. They are not run. */
export const mayUseTools = (turn: ActiveTurn, finish: Finish): boolean =>
  (finish === 'tool_calls' || finish === 'pause') && !turn.outOfSteps;
