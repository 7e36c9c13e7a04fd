import { compiled, RunnerState } from '@muster/contracts';
import type { Bus } from './bus.ts';
import { subjects } from './subjects.ts';

export const RUNNER_BEAT_MS = 1000;
const MISSED_MS = 3 * RUNNER_BEAT_MS;
/** A runner that has been silent for so long is dead. */
export const SILENCE_MS = 10_000;

/** Listens to the runners' heartbeats from the start, so that a silence is already known when a call meets it. */
export class RunnerWatch {
  private readonly heard = new Map<string, { at: number; state: RunnerState }>();
  private listeningSince = performance.now();
  private checkedAt = performance.now();

  constructor(private readonly bus: Bus) {
    bus.subscribe(subjects.runnerAlive, (text) => this.note(compiled(RunnerState).parse(JSON.parse(text))));
    setInterval(() => void this.checkOwnLink(), RUNNER_BEAT_MS).unref();
  }

  note(state: RunnerState): void {
    this.heard.set(state.runner, { at: performance.now(), state });
  }

  /** The runners that have been heard from just now. */
  get live(): string[] {
    return this.within(MISSED_MS).flatMap(({ runner, status }) => (status === 'retired' ? [] : runner));
  }

  /** Those that may be alive, be they late with a heartbeat. */
  get known(): RunnerState[] {
    return this.within(SILENCE_MS).filter(({ status }) => status !== 'retired');
  }

  /** Those that have lately said that they have retired. */
  get retired(): string[] {
    return this.within(SILENCE_MS).flatMap(({ runner, status }) => (status === 'retired' ? runner : []));
  }

  /** This process has listened for long enough to have heard every runner. */
  get knowsAll(): boolean {
    return this.bus.link.up && performance.now() - Math.max(this.listeningSince, this.bus.link.since) > MISSED_MS;
  }

  hasRetired(runner: string): boolean {
    return this.heard.get(runner)?.state.status === 'retired';
  }

  /** Only time in which this process ran and its own NATS worked counts against a runner. */
  silenceMs(runner: string): number {
    const { link } = this.bus;
    if (!link.up || performance.now() - this.checkedAt > MISSED_MS) return 0;
    return this.checkedAt - Math.max(this.heard.get(runner)?.at ?? 0, this.listeningSince, link.since);
  }

  private within(ms: number): RunnerState[] {
    return [...this.heard.values()].flatMap(({ at, state }) => (performance.now() - at < ms ? state : []));
  }

  private async checkOwnLink(): Promise<void> {
    if (!(await this.bus.roundTrip())) return;
    if (performance.now() - this.checkedAt > MISSED_MS) this.listeningSince = performance.now();
    this.checkedAt = performance.now();
  }
}
