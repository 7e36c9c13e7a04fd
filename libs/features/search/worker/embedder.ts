import { subjects } from '@muster/bus';
import { choiceFor } from '@muster/db';
import type { StandaloneTerms, WorkerServices } from '@muster/worker-kit';
import { embedOnce } from '@muster/worker-kit';
import type { Meaning } from '../contract/embedding.ts';
import { teamEmbeddingModel } from '../queries/embedding.ts';

const QUERY_SECONDS = 5;
const REST_MS = 15_000;

export type Asker = Omit<StandaloneTerms, 'kind' | 'model' | 'seconds'>;

/** The team's embedding model, for searches. Someone is waiting, so it is not asked twice, nor soon after it has failed. */
export class Embedder {
  private down: { problem: string; until: number } | undefined;

  constructor(private readonly services: WorkerServices) {
    services.bus.subscribe(subjects.policyChanged, () => {
      this.down = undefined;
    });
  }

  /** A workspace that does not allow the model sends it nothing. */
  async modelFor(workspaceId: string | null | undefined): Promise<string | { problem: string } | null> {
    const { db, policies } = this.services;
    if (!(await policies.cached(teamEmbeddingModel))) return null;
    const choice = await (await choiceFor(db, workspaceId)).role('embedding');
    if (choice.kind === 'missing') return null;
    return choice.kind === 'usable'
      ? choice.name
      : { problem: `This workspace does not allow the model ${choice.name}.` };
  }

  async meaningOf(texts: readonly string[], asker: Asker): Promise<Meaning> {
    const model = await this.modelFor(asker.workspaceId);
    if (typeof model !== 'string') return model;
    if (this.down && this.down.until > performance.now()) return { problem: this.down.problem };
    const masked = (await this.services.policies.masker(asker)).maskAll(texts);
    const answer = await embedOnce(this.services, { ...asker, model, seconds: QUERY_SECONDS }, masked);
    if (!('code' in answer)) return answer;
    if ('retryable' in answer && answer.retryable && !asker.cancel?.aborted)
      this.down = { problem: answer.detail, until: performance.now() + REST_MS };
    return { problem: answer.detail };
  }
}
