import {
  Artifact,
  type DraftOf,
  describeCheck,
  type Judged,
  type LoggedEvent,
  type RunTerms,
  SET_UP,
} from '@muster/contracts';
import { describeRefusal, Refusals } from '@muster/features/permissions/rules';
import type { RunCause, Verdicts } from '../contract/run-values.ts';

const MAX_LISTED = 50;
const SHOWN_CHARS = 500;

/** A schedule that has one of these is there to make something. Any other can only look, answer and send what there is. */
const MAKING_TOOLS = [
  'write_file',
  'edit_file',
  'apply_patch',
  'write_version',
  'bash',
  'run_script',
  'run_package_script',
];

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

/** The whole workspace reads a trigger's history, so that quotes nothing of a private session. */
export const withoutText = ({ status, cause, reason }: Outcome): Outcome => ({
  status,
  cause,
  reason: reason && 'The reason is in its session, which is private.',
  verdicts: null,
  artifacts: [],
});

const others = (count: number): string => (count > 1 ? ` (and ${count - 1} more)` : '');

type Ruling = Pick<Outcome, 'status' | 'cause' | 'reason'>;

const blocked = (cause: RunCause, reason: string): Ruling => ({ status: 'blocked', cause, reason });

/** Reads the logs of a run's sessions, and says whether its task was done. That the turn ended does not settle it. */
export class RunReader {
  private terms: RunTerms | undefined;
  private checkCalls: string[] = [];
  private readonly results = new Map<string, DraftOf<'tool.finished'>>();
  private readonly allowed = new Map<string, Judged>();
  private readonly refusals = new Refusals();
  /** By the path that each was presented from. */
  private readonly artifacts = new Map<string, { artifact: Artifact; at: string; isOld: boolean }>();
  /** The tools whose last call did not reach their server, each with why. */
  private readonly unreached = new Map<string, string>();
  private unknown = 0;
  private canMake = false;
  /** Whether a call that may change something has succeeded. */
  private hasActed = false;
  /** A retry goes on from the first try, so what that was refused or presented counts too. */
  private readonly tries = new Set<string>();

  constructor(private readonly run: { id: string; turnId: string | null }) {}

  /** Returns the outcome with the end of the run's last turn. */
  take(event: LoggedEvent): Outcome | undefined {
    if (event.type === 'turn.queued' && event.run?.id === this.run.id) {
      this.tries.add(event.turnId);
      this.terms = event.run;
      this.canMake = MAKING_TOOLS.some((tool) => event.tools?.includes(tool));
      this.checkCalls = [];
    }
    if (!this.tries.has(event.turnId)) return undefined;
    if (event.type === 'turn.finished' && event.turnId === this.run.turnId) return this.outcome(event);
    if (event.type === 'checks.started') this.checkCalls = event.calls.map(({ id }) => id);
    if (event.type === 'tool.finished' && event.status === 'unknown') this.unknown++;
    if ('callId' in event && this.checkCalls.includes(event.callId)) {
      if (event.type === 'tool.finished') this.results.set(event.callId, event);
      return undefined;
    }
    this.refusals.take(event);
    if (event.type === 'tool.started') this.allowed.set(event.callId, event.judged);
    if (event.type === 'tool.finished') this.takeResult(event);
    return undefined;
  }

  private takeResult({
    callId,
    name,
    status,
    text,
    structuredContent,
    at,
  }: DraftOf<'tool.finished'> & { at: string }): void {
    if (structuredContent?.server_unusable) this.unreached.set(name, text.slice(0, SHOWN_CHARS));
    if (status !== 'ok') return;
    this.unreached.delete(name);
    const judged = this.allowed.get(callId);
    if (judged && judged.tier !== 'read' && name !== SET_UP) this.hasActed = true;
    const artifact = name === 'present_artifact' && Artifact.safeParse(structuredContent).data;
    if (!artifact) return;
    const path = judged?.targets[0]?.resolved ?? artifact.name;
    const isOld = Boolean(structuredContent?.old);
    if (at >= (this.artifacts.get(path)?.at ?? '')) this.artifacts.set(path, { artifact, at, isOld });
  }

  private outcome(end: DraftOf<'turn.finished'>): Outcome {
    const checks = (this.terms?.checks ?? []).flatMap((check, index) => {
      const result = this.results.get(this.checkCalls[index] ?? '');
      return result ? [{ check, passed: result.status === 'ok', detail: result.text.slice(-SHOWN_CHARS) }] : [];
    });
    const verdicts = {
      allowed: this.allowed.size,
      refused: this.refusals.standing.slice(0, MAX_LISTED),
      unknown: this.unknown,
      checks,
    };
    const stale = [...this.stale(), ...this.oldFiles()];
    const artifacts = [...this.artifacts].flatMap(([path, { artifact }]) => (stale.includes(path) ? [] : artifact));
    return { ...this.judge(end, verdicts), verdicts, artifacts: artifacts.slice(0, MAX_LISTED) };
  }

  private oldFiles(): string[] {
    const found = Array.from(this.results.values(), ({ structuredContent }) => structuredContent?.old);
    return found.filter((path) => typeof path === 'string');
  }

  /** The paths that it presented as its work, and had not written. */
  private stale(): string[] {
    const isOnlySending = !this.canMake && !this.refusals.standing.length && !this.unreached.size;
    return isOnlySending ? [] : [...this.artifacts].flatMap(([path, { isOld }]) => (isOld ? path : []));
  }

  private obstacle({ stopReason }: DraftOf<'turn.finished'>, { refused }: Verdicts): Ruling | undefined {
    if (refused[0]) return blocked('refused', describeRefusal(refused[0], others(refused.length)));
    const [unreached] = this.unreached;
    if (unreached) return blocked('tool_missing', `Its tool ${unreached[0]} could not be called. ${unreached[1]}`);
    const [off] = this.terms?.toolsOff ?? [];
    if (off) return blocked('tool_missing', `Its tool ${off} is no longer enabled in this workspace.`);
    if (stopReason === 'max_steps' || stopReason === 'max_pauses')
      return blocked('out_of_steps', 'It ran out of steps.');
    if (stopReason === 'repeated_calls') return blocked('cut_short', 'The model kept repeating the same calls.');
    if (stopReason === 'length') return blocked('cut_short', 'Its answer was cut off at the output limit.');
    if (stopReason === 'content_filter')
      return blocked('cut_short', "The provider's content filter stopped its answer.");
    return stopReason && blocked('cut_short', 'The provider stopped its answer before the end.');
  }

  /** A command may pass on what an earlier run left. So it shows nothing if this run changed nothing, or was kept from a file. */
  private isShownBy(checks: Verdicts['checks']): boolean {
    if (checks.some(({ check }) => check.kind !== 'command')) return true;
    const isKeptFromFile = this.refusals.unwritten.length > 0 || this.stale().length > 0;
    return checks.length > 0 && this.hasActed && !isKeptFromFile && !this.unreached.size;
  }

  /** Why a run that nothing blocked is not done, though no check failed. */
  private missingWork({ checks }: Verdicts): Ruling | undefined {
    const noWork = (reason: string): Ruling => ({ status: 'failed', cause: 'no_work', reason });
    const stale = this.stale();
    if (stale[0]) return noWork(`It presented ${stale[0]}${others(stale.length)}, which this run did not write.`);
    if (!this.canMake || !checks.length || this.hasActed) return undefined;
    return noWork(
      'None of its calls wrote a file or ran a command with success, so its checks passed on earlier work.',
    );
  }

  private judge(end: DraftOf<'turn.finished'>, verdicts: Verdicts): Ruling {
    if (end.status === 'cancelled') return { status: 'failed', cause: 'cancelled', reason: 'A person stopped it.' };
    if (end.error?.code === 'tool_missing') return blocked('tool_missing', end.error.detail);
    if (end.error) return { status: 'failed', cause: 'turn_failed', reason: end.error.detail };
    const done: Ruling = { status: 'done', cause: null, reason: null };
    const obstacle = this.obstacle(end, verdicts);
    const failed = verdicts.checks.filter(({ passed }) => !passed);
    if (!failed[0]) return this.isShownBy(verdicts.checks) ? done : (obstacle ?? this.missingWork(verdicts) ?? done);
    const [old] = this.oldFiles();
    const why = old ? ` This run did not write ${old}.` : '';
    const reason = `The check that ${describeCheck(failed[0].check)} failed${others(failed.length)}.${why}`;
    return obstacle
      ? { ...obstacle, reason: `${reason} ${obstacle.reason}` }
      : { status: 'failed', cause: 'checks_failed', reason };
  }
}
