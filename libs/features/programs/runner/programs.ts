import { LRUCache } from 'lru-cache';
import type { AdvanceReply, AdvanceRequest } from '../rules/runner-rpc.ts';
import type { CatalogTool, ProgramOutput } from '../rules/values.ts';
import type { Launch } from './host-process.ts';
import { type Lease, Pool } from './pool.ts';

const KEPT_CATALOGS = 16;

/** The programs on one runner. None of them is needed: each can be had again from its log. */
export class Programs {
  private readonly pool: Pool;
  private readonly catalogs = new LRUCache<string, CatalogTool[]>({ max: KEPT_CATALOGS });
  /** Which program each host holds, and how many inputs that has had. */
  private readonly positions = new WeakMap<Lease, string>();

  constructor(launch: Launch, maxHosts: number) {
    this.pool = new Pool(launch, maxHosts);
  }

  async advance(request: AdvanceRequest): Promise<AdvanceReply> {
    const { callId, from, inputs } = request;
    const deadline = performance.now() + (request.remainingMs ?? Number.NaN);
    const lease = await this.leaseFor(request);
    if ('needs' in lease) return lease;

    const outputs: ProgramOutput[] = [];
    for (const input of inputs) {
      if (!outputs.at(-1)?.end)
        outputs.push(await lease.host.step(input, request.remainingMs && deadline - performance.now()));
    }
    // A late message has freed it in the middle of a step. That is no end of the program's own.
    if (lease.holder !== request.sessionId) return { needs: 'replay' };
    this.positions.set(lease, `${callId} ${from + inputs.length}`);
    lease.isBusy = false;
    if (outputs.at(-1)?.end) this.pool.release(lease);
    else this.pool.rest(lease);
    return { outputs };
  }

  /** Frees a session's isolate, if it has one. */
  free(sessionId: string): void {
    const lease = this.pool.heldBy(sessionId);
    if (lease) this.pool.release(lease);
  }

  stopAll(): void {
    this.pool.stopAll();
  }

  private async leaseFor({
    workspaceId,
    sessionId,
    callId,
    from,
    start,
    catalog,
  }: AdvanceRequest): Promise<Lease | Extract<AdvanceReply, { needs: string }>> {
    if (!start) {
      const held = this.pool.heldBy(sessionId);
      return held && !held.isBusy && this.positions.get(held) === `${callId} ${from}`
        ? this.pool.use(held)
        : { needs: 'replay' };
    }
    const tools = catalog.tools ?? this.catalogs.get(catalog.id);
    if (!tools) return { needs: 'catalog' };
    this.catalogs.set(catalog.id, tools);
    // A session has one program at a time, so any other of its own is left over.
    this.free(sessionId);
    const lease = await this.pool.take(workspaceId, sessionId);
    lease.host.start(start, { id: catalog.id, tools });
    return lease;
  }
}
