import { Refusal } from '@muster/contracts';
import type { Db, Policies } from '@muster/db';
import type { WorkspaceForge } from '@muster/features/workspaces/queries';
import { ForgeError } from '@muster/forges';
import type { Logger } from '@muster/service-kit';
import { type Look, saveLook, saveProblem, takeLooks } from '../queries/looks.ts';
import { startOf } from '../rules/data.ts';
import { readPull } from './reading.ts';

const AT_ONCE = 20;
const PROBLEM_CHARS = 1000;

/** Keeps sessions' open pull requests current, by reading each from its forge when it is due. */
export class Watcher {
  private readonly underWay = new Set<string>();

  constructor(
    private readonly db: Db,
    private readonly openForge: (workspaceId: string) => Promise<WorkspaceForge>,
    private readonly policies: Pick<Policies, 'masker'>,
    private readonly logger: Logger,
  ) {}

  /** It does not wait for the looks that it returns, so that a slow forge holds no other up. They never reject. */
  async startDue(): Promise<Promise<void>[]> {
    const { underWay } = this;
    return (await takeLooks(this.db, AT_ONCE - underWay.size, [...underWay])).map((look) => {
      const { id, sessionId, number } = look;
      underWay.add(id);
      return this.look(look)
        .catch((err) => this.logger.warn({ sessionId, number, err }, 'a pull request is left for another look'))
        .finally(() => underWay.delete(id));
    });
  }

  private async look(look: Look): Promise<void> {
    const { workspaceId, followerId, copyId } = look;
    const masker = await this.policies.masker({ workspaceId, userId: followerId, copyId: copyId ?? undefined });
    try {
      using opened = await this.openForge(workspaceId);
      await saveLook(this.db, look, await readPull(opened.forge, look, masker));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const problem = startOf(masker.mask(error.message), PROBLEM_CHARS)
        .toWellFormed()
        .replace(/\p{Cc}+/gu, ' ');
      await saveProblem(this.db, look, problem, error instanceof ForgeError ? error.retryAfterSeconds : undefined);
    }
  }
}
