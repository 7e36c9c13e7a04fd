import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnerClient } from '@muster/bus';
import { type CallInCopy, messageOf, Refusal, type Rpc, type WorkingCopy } from '@muster/contracts';
import { hasSession } from '@muster/db';
import type { WorkerServices } from '@muster/worker-kit';
import pLimit from 'p-limit';
import type { z } from 'zod';
import type { CodeFile } from '../contract/values.ts';
import { codeIndexOf, forgetUnusedCode, indexCode, keepIndexed } from '../queries/code.ts';
import { knowledgeRpc } from '../rules/runner-rpc.ts';

/** A small project is indexed in this time, at full speed, while the call waits. */
const HEAD_START_MS = 500;
const FILES_AT_ONCE = 100;
const MOST_WAITING = 4;

/** The files that one call of search_code may see. */
export interface CodeSource {
  copy: WorkingCopy;
  call: Omit<CallInCopy, 'copy'>;
  userId: string;
}

type Pace = <Result>(step: () => Promise<Result>) => Promise<Result>;

interface Job extends CodeSource {
  /** Empty for the whole working copy. */
  path: string;
}

const keyOf = ({ copy, path }: Job): string => `${copy.id} ${path}`;

/**
 * Keeps each workspace's index of code up to date, and goes on after the turn that asked for it. A job that is lost with
 * its worker or runner loses nothing that it had stored, and the next search begins another.
 */
export class CodeIndexer {
  /** For each workspace that has a job under way, those that come after it. */
  private readonly waiting = new Map<string, Map<string, Job>>();
  private readonly stopping = new AbortController();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly services: Pick<WorkerServices, 'db' | 'logger' | 'policies'> & { runners: RunnerClient },
  ) {}

  /** Resolves to true if all under `path` is indexed within the head start. */
  async catchUp(job: Job): Promise<boolean> {
    const waiting = this.waiting.get(job.copy.workspaceId);
    if (!waiting) return Promise.race([this.runAll(job), sleep(HEAD_START_MS, false, { ref: false })]);
    if (waiting.size < MOST_WAITING) waiting.set(keyOf(job), job);
    return false;
  }

  /** Indexes those of the files that no session has had before, in their order, for `limitMs` at most. */
  async indexNow(source: CodeSource, files: readonly CodeFile[], limitMs: number): Promise<void> {
    const late = AbortSignal.timeout(limitMs);
    const indexing = this.index(source, files, (step) => (late.aborted ? Promise.reject(late.reason) : step()));
    const told = indexing.catch((error) => late.aborted || this.report(source, error));
    await Promise.race([told, sleep(limitMs, undefined, { ref: false })]);
  }

  async forgetUnused(signal: AbortSignal): Promise<void> {
    for (let isLeft = true; isLeft && !signal.aborted; )
      isLeft = await this.throttled(() => forgetUnusedCode(this.services.db));
  }

  stop(): void {
    this.stopping.abort();
  }

  /** Resolves when the first job has ended. */
  private runAll(first: Job, waiting = new Map<string, Job>()): Promise<boolean> {
    const { workspaceId } = first.copy;
    this.waiting.set(workspaceId, waiting);
    return this.run(first)
      .then(
        () => true,
        (error) => this.report(first, error),
      )
      .finally(() => {
        const [next] = waiting.values();
        if (!next) return this.waiting.delete(workspaceId);
        waiting.delete(keyOf(next));
        return void this.runAll(next, waiting);
      });
  }

  private async run(job: Job): Promise<void> {
    const pacedFrom = performance.now() + HEAD_START_MS;
    const pace: Pace = (step) => (performance.now() < pacedFrom ? step() : this.throttled(step));
    let after: string | undefined;
    do {
      const page = await pace(() =>
        this.ask(job, knowledgeRpc.listCode, (call) => ({ ...call, path: job.path || '.', after })),
      );
      await this.index(job, page.files, pace);
      after = page.next;
    } while (after);
  }

  private async index(source: CodeSource, files: readonly CodeFile[], pace: Pace): Promise<void> {
    const { db, policies } = this.services;
    const index = codeIndexOf(source.copy.workspaceId);
    const missing = await keepIndexed(db, index.id, files);
    while (missing.length)
      await pace(async () => {
        const names = missing.slice(0, FILES_AT_ONCE).map(({ name }) => name);
        const read = await this.ask(source, knowledgeRpc.readCode, (call) => ({ ...call, names }));
        const masker = await policies.masker({ workspaceId: source.copy.workspaceId, copyId: source.copy.id });
        const masked = read.map((file) => ({ ...file, text: masker.mask(file.text) }));
        await indexCode(db, index, masked, source.userId);
        missing.splice(0, read.length);
      });
  }

  /** All jobs together take one step at a time, and then rest for as long as it took. */
  private throttled<Result>(step: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) =>
      this.oneAtATime(async () => {
        const startedAt = performance.now();
        await Promise.try(step).then(resolve, reject);
        await sleep(Math.min(performance.now() - startedAt, 2000), undefined, { ref: false });
      }),
    );
  }

  /** It asks only the runner that has the copy, so that indexing never brings back one that is gone. */
  private async ask<Request extends z.ZodType, Reply extends z.ZodType>(
    { copy, call }: CodeSource,
    rpc: Rpc<Request, Reply>,
    request: (call: CallInCopy) => z.output<Request>,
  ): Promise<NonNullable<z.output<Reply>>> {
    const { db, runners } = this.services;
    for (;;) {
      const placement = (await hasSession(db, call.sessionId)) && (await runners.placements.find(copy.id));
      if (!placement) throw new Refusal('not_found', 'The working copy is on no runner.');
      const placed = { ...call, copy: { ...copy, generation: placement.generation } };
      const reply = await runners.ask(placement.runner, rpc, () => request(placed), this.stopping.signal);
      if (reply && reply !== 'dead') return reply;
    }
  }

  /** A refusal is about the path or the copy, and the search that asked gets it too. */
  private report({ copy }: CodeSource, error: unknown): false {
    if (!this.stopping.signal.aborted && !(error instanceof Refusal))
      this.services.logger.warn(
        { workspaceId: copy.workspaceId, detail: messageOf(error) },
        'indexing of code has stopped',
      );
    return false;
  }
}
