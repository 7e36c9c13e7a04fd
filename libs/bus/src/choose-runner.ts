import { type CopyToPlace, type RunnerState, shortIdOf } from '@muster/contracts';

const FULL = 0.9;
/** These three are counted in open copies. */
const FULL_LOAD_COSTS = 20;
const WARM_BASE_SAVES = 8;
const TOLERATED = 2;

export interface Choice {
  runner: string;
  /** With more copies than this, another runner would have been the better choice. */
  mostCopies: number | undefined;
}

/**
 * A runner on the disk that last had the copy comes first, since an open turn's files may be only there. Then those with
 * room, and among them the one that has least to do, less what a warm base saves.
 */
export function chooseRunner(
  runners: readonly RunnerState[],
  { workspaceId, source }: CopyToPlace,
  lastDisk: string | null | undefined,
): Choice | undefined {
  const warmth = source.kind === 'git' ? shortIdOf(workspaceId) : '';
  const [best, next] = runners
    .map(({ runner, disk, load, copies, warm }) => ({
      runner,
      copies,
      tier: (disk === lastDisk ? 0 : 2) + Number(load >= FULL),
      // Chance parts equals, so that processes which choose at the same moment choose differently.
      cost: copies + load * FULL_LOAD_COSTS - (warm.includes(warmth) ? WARM_BASE_SAVES : 0) + Math.random() / 2,
    }))
    .sort((a, b) => a.tier - b.tier || a.cost - b.cost);
  if (!best) return undefined;
  const mostCopies = next?.tier === best.tier ? best.copies + next.cost - best.cost + TOLERATED : undefined;
  return { runner: best.runner, mostCopies };
}
