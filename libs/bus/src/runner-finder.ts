import type { CopyToPlace, ReplyOf, RequestOf, RunnerState, runnerRpc } from '@muster/contracts';
import { chooseRunner } from './choose-runner.ts';
import type { RunnerWatch } from './runner-watch.ts';

/** So a burst costs a few messages for each copy, however many runners there are. */
const MOST_TURNED_AWAY = 2;

/** Undefined if the runner does not answer. */
type Take = (
  runner: string,
  request: RequestOf<typeof runnerRpc.take>,
) => Promise<ReplyOf<typeof runnerRpc.take> | undefined>;

/**
 * Finds a runner that takes a copy. A heartbeat is up to a second old and other processes choose too, so the chosen
 * runner has the last word: it turns the copy away if it has since been given many more.
 */
export class RunnerFinder {
  /** By runner, the copies about which this process is asking it. */
  private readonly asking = new Map<string, number>();

  constructor(
    private readonly watch: Pick<RunnerWatch, 'known' | 'knowsAll' | 'note'>,
    private readonly take: Take,
  ) {}

  /** Undefined if none does now. 'no_folder' if every runner has said that it lacks the copy's folder. */
  async find(copy: CopyToPlace, lastDisk: string | null | undefined): Promise<RunnerState | 'no_folder' | undefined> {
    const lacking = new Set<string>();
    const silent = new Set<string>();
    for (let turnedAway = 0; ; ) {
      const { known } = this.watch;
      const left = known
        .filter(({ runner, status }) => status === 'serving' && !lacking.has(runner) && !silent.has(runner))
        .map((state) => ({ ...state, copies: state.copies + (this.asking.get(state.runner) ?? 0) }));
      const choice = chooseRunner(left, copy, lastDisk);
      if (!choice)
        return lacking.size && this.watch.knowsAll && known.every(({ runner }) => lacking.has(runner))
          ? 'no_folder'
          : undefined;

      const { runner } = choice;
      const mostCopies = turnedAway < MOST_TURNED_AWAY ? choice.mostCopies : undefined;
      this.count(runner, 1);
      const reply = await this.take(runner, { copy, mostCopies }).finally(() => this.count(runner, -1));
      if (reply) this.watch.note(reply.state);
      if (!reply) silent.add(runner);
      else if (reply.answer === 'taken') return reply.state;
      else if (reply.answer === 'no_folder') lacking.add(runner);
      else turnedAway++;
    }
  }

  private count(runner: string, change: number): void {
    const count = (this.asking.get(runner) ?? 0) + change;
    if (count) this.asking.set(runner, count);
    else this.asking.delete(runner);
  }
}
