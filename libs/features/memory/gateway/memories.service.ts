import type { Envelopes } from '@muster/bus';
import { Refusal, type ResponseOf, type User } from '@muster/contracts';
import type { Db, Policies } from '@muster/db';
import { searchFor } from '@muster/features/search/gateway';
import { indexesById, lockIndex, searchIndexes } from '@muster/features/search/queries';
import type { Call, Idempotency, PolicyChanges } from '@muster/gateway-kit';
import { notFound, unlessStale } from '@muster/gateway-kit';
import type { Memory, memoryRoutes } from '../contract/memories.ts';
import { MemoryScope } from '../contract/values.ts';
import {
  confirmMemory,
  createMemory,
  declineMemory,
  deleteMemories,
  memoryIndexOf,
  updateMemory,
} from '../queries/entries.ts';
import { memoryInUse } from '../queries/in-use.ts';
import { memoriesFor } from '../queries/views.ts';
import { kindOf } from '../rules/capture.ts';
import { requireMemoryPlace, requireRightToDecide } from './access.ts';

export async function requireMemory(db: Db, user: User, id: string): Promise<Memory> {
  const [memory] = await memoriesFor(db, user, [id]);
  if (!memory) throw notFound('memory');
  return memory;
}

const sessionOf = ({ sessionId, origin }: Memory): string | null => sessionId ?? origin?.sessionId ?? null;

export class MemoriesService {
  constructor(
    private readonly db: Db,
    private readonly envelopes: Envelopes,
    private readonly policies: Policies,
    private readonly idempotency: Idempotency,
    private readonly changes: PolicyChanges,
  ) {}

  async create(call: Call<typeof memoryRoutes.createMemory>): Promise<Memory> {
    const { user, body } = call;
    const index = await requireMemoryPlace(this.db, user, body, 'write');
    const fields = {
      ...body,
      text: (await this.policies.masker({ workspaceId: index.workspaceId, userId: user.id })).mask(body.text),
      kind: body.kind ?? kindOf(body.text),
    };
    return this.announceIfFirst(() =>
      this.idempotency.once(call, async (db) =>
        requireMemory(db, user, await createMemory(db, index, fields, user.id)),
      ),
    );
  }

  async search({
    user,
    query,
  }: Call<typeof memoryRoutes.searchMemories>): Promise<ResponseOf<typeof memoryRoutes.searchMemories>> {
    const isNamed = { team: true, personal: true, workspace: query.workspaceId, session: query.sessionId };
    const scopes = query.scope ? [query.scope] : MemoryScope.options.filter((scope) => isNamed[scope]);
    const places = await Promise.all(
      scopes.map((scope) => requireMemoryPlace(this.db, user, { ...query, scope }, 'read')),
    );
    const search = searchFor(
      this.envelopes,
      this.policies,
      user,
      query.q,
      places.find(({ workspaceId }) => workspaceId)?.workspaceId,
    );
    const { items, ...way } = await searchIndexes(
      this.db,
      await indexesById(
        this.db,
        places.map(({ id }) => id),
      ),
      search,
    );
    const hits = items.slice(0, query.limit);
    const memories = await memoriesFor(
      this.db,
      user,
      hits.map(({ sourceId }) => sourceId),
    );
    return {
      items: hits.flatMap(({ sourceId, relevance }) =>
        memories.filter(({ id }) => id === sourceId).map((one) => ({ ...one, relevance })),
      ),
      ...way,
    };
  }

  async update(call: Call<typeof memoryRoutes.updateMemory>): Promise<Memory> {
    const { user, params, body } = call;
    const memory = await requireMemory(this.db, user, params.memoryId);
    if (memory.status !== 'active')
      throw new Refusal('conflict', 'This is a proposal. Its changes go with the decision that confirms it.');
    const index = await requireMemoryPlace(this.db, user, memory, 'write');
    const edits = (await this.policies.masker({ workspaceId: memory.workspaceId, userId: user.id })).maskAll(body);
    const current = (tx: Db) => lockIndex(tx, index).then(() => requireMemory(tx, user, memory.id));
    await unlessStale(this.db, call, current, (db) => updateMemory(db, memory.id, index, edits, user.id));
    return requireMemory(this.db, user, memory.id);
  }

  async decide({ user, params, body }: Call<typeof memoryRoutes.decideMemory>): Promise<Memory> {
    const memory = await requireMemory(this.db, user, params.memoryId);
    if (memory.status !== 'proposed') return memory;
    await requireRightToDecide(this.db, user, memory);
    const {
      decision,
      scope = memory.scope,
      ...edits
    } = (await this.policies.masker({ workspaceId: memory.workspaceId, userId: user.id })).maskAll(body);
    if (decision === 'decline') await declineMemory(this.db, memory.id, user.id);
    else {
      const index = await requireMemoryPlace(
        this.db,
        user,
        { ...memory, scope, sessionId: sessionOf(memory) },
        'write',
      );
      await this.announceIfFirst(() => confirmMemory(this.db, memory.id, index, edits, user.id));
    }
    return requireMemory(this.db, user, memory.id);
  }

  async delete({ user, params }: Call<typeof memoryRoutes.deleteMemory>): Promise<undefined> {
    const memory = await requireMemory(this.db, user, params.memoryId);
    if (memory.status === 'active') await requireMemoryPlace(this.db, user, memory, 'write');
    else await requireRightToDecide(this.db, user, memory);
    await deleteMemories(this.db, memoryIndexOf(memory.scope, { ...memory, userId: user.id }), [memory.id]);
  }

  /** Workers look for memories only once they know that there are any. */
  private async announceIfFirst<Result>(change: () => Promise<Result>): Promise<Result> {
    return (await memoryInUse(this.db)).hasMemories ? change() : this.changes.after(change());
  }
}
