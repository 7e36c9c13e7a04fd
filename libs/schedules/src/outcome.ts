import {
  Artifact,
  type Check,
  type DraftOf,
  describeCheck,
  type Judged,
  type LoggedEvent,
  type RefusedCall,
  type RuleMatch,
  type RunCause,
  targetOf,
  type Verdicts,
} from '@muster/contracts';

const MAX_LISTED = 50;
const SHOWN_CHARS = 500;

export interface Outcome {
  status: 'done' | 'failed' | 'blocked';
  cause: RunCause | null;
  reason: string | null;
  verdicts: Verdicts | null;
  artifacts: Artifact[];
}

export const failedFor = (cause: RunCause, reason: string): Outcome => ({
  status: 'failed',
  cause,
  reason,
  verdicts: null,
  artifacts: [],
});

/** What a call is after, whichever tool it uses for that. */
const aimOf = (tool: string, judged: Judged): string => `${judged.tier} ${targetOf(judged) || tool}`;

const others = (count: number): string => (count > 1 ? ` (and ${count - 1} more)` : '');

/** Reads the log of a run's session, and says whether its task was done. That the turn ended does not settle it. */
export class RunReader {
  private checks: readonly Check[] = [];
  private checkCalls: string[] = [];
  private readonly results = new Map<string, DraftOf<'tool.finished'>>();
  private readonly aims = new Map<string, string>();
  private readonly rulesFor = new Map<string, RuleMatch[] | undefined>();
  private readonly refused = new Map<string, RefusedCall>();
  private readonly artifacts = new Map<string, Artifact>();
  private unknown = 0;
  /** The log being read is that of one of its agents, whose artifacts stay in their own sessions. */
  private isAgents = false;
  /** A retry goes on from the first try, so what that was refused or presented counts too. */
  private readonly tries = new Set<string>();

  constructor(private readonly lastTurnId: string | null) {}

  /** Returns the outcome with the end of the run's last turn. */
  take(event: LoggedEvent): Outcome | undefined {
    if (event.type === 'turn.queued' && event.run) {
      this.tries.add(event.turnId);
      this.isAgents = event.from !== undefined;
      [this.checks, this.checkCalls] = [event.run.checks, []];
    }
    if (!this.tries.has(event.turnId)) return undefined;
    if (event.type === 'turn.finished' && event.turnId === this.lastTurnId) return this.outcome(event);
    if (event.type === 'checks.started') this.checkCalls = event.calls.map(({ id }) => id);
    if (event.type === 'approval.requested') this.rulesFor.set(event.callId, event.always);
    if (event.type === 'tool.started' && !this.checkCalls.includes(event.callId))
      this.aims.set(event.callId, aimOf(event.name, event.judged));
    if (event.type === 'tool.finished') this.takeResult(event);
    return undefined;
  }

  private takeResult(event: DraftOf<'tool.finished'>): void {
    const { callId, name: tool, status, judged, verdict, decided, text } = event;
    if (status === 'unknown') this.unknown++;
    if (this.checkCalls.includes(callId)) return void this.results.set(callId, event);
    const aim = judged ? aimOf(tool, judged) : (this.aims.get(callId) ?? tool);
    if (status === 'denied' || decided?.decision === 'expired') {
      const always = event.always ?? this.rulesFor.get(callId) ?? [];
      const reason = ((!decided && verdict?.reason) || text).slice(0, SHOWN_CHARS);
      this.refused.set(aim, {
        callId,
        tool,
        target: judged ? targetOf(judged).slice(0, SHOWN_CHARS) : '',
        reason,
        always,
      });
    }
    if (status !== 'ok') return;
    // Such as a file that it had to read before it might replace it.
    this.refused.delete(aim);
    const artifact = !this.isAgents && tool === 'present_artifact' && Artifact.safeParse(event.structuredContent).data;
    if (artifact) this.artifacts.set(artifact.name, artifact);
  }

  private outcome(end: DraftOf<'turn.finished'>): Outcome {
    const checks = this.checks.flatMap((check, index) => {
      const result = this.results.get(this.checkCalls[index] ?? '');
      return result ? [{ check, passed: result.status === 'ok', detail: result.text.slice(-SHOWN_CHARS) }] : [];
    });
    const verdicts = {
      allowed: this.aims.size,
      refused: [...this.refused.values()].slice(0, MAX_LISTED),
      unknown: this.unknown,
      checks,
    };
    return { ...judgeRun(end, verdicts), verdicts, artifacts: [...this.artifacts.values()].slice(0, MAX_LISTED) };
  }
}

type Ruling = Pick<Outcome, 'status' | 'cause' | 'reason'>;

function obstacleOf({ stopReason }: DraftOf<'turn.finished'>, { refused }: Verdicts): Ruling | undefined {
  const blocked = (cause: RunCause, reason: string): Ruling => ({ status: 'blocked', cause, reason });
  const [first] = refused;
  if (first)
    return blocked(
      'refused',
      `${[first.tool, first.target].filter(Boolean).join(' ')} was refused${others(refused.length)}. ${first.reason}`,
    );
  if (stopReason === 'max_steps' || stopReason === 'max_pauses') return blocked('out_of_steps', 'It ran out of steps.');
  if (stopReason === 'length') return blocked('cut_short', 'Its answer was cut off at the output limit.');
  if (stopReason === 'content_filter') return blocked('cut_short', "The provider's content filter stopped its answer.");
  return undefined;
}

function judgeRun(end: DraftOf<'turn.finished'>, verdicts: Verdicts): Ruling {
  if (end.status === 'cancelled') return { status: 'failed', cause: 'cancelled', reason: 'A person stopped it.' };
  if (end.error) return { status: 'failed', cause: 'turn_failed', reason: end.error.detail };
  const done: Ruling = { status: 'done', cause: null, reason: null };
  const obstacle = obstacleOf(end, verdicts);
  if (!verdicts.checks.length) return obstacle ?? done;
  const failed = verdicts.checks.filter(({ passed }) => !passed);
  if (!failed[0]) return done;
  const reason = `The check that ${describeCheck(failed[0].check)} failed${others(failed.length)}.`;
  return obstacle
    ? { ...obstacle, reason: `${reason} ${obstacle.reason}` }
    : { status: 'failed', cause: 'checks_failed', reason };
}
