import { Id, members, PageQuery, pageOf, route, signedIn, Time } from '@muster/contracts';
import { SearchQuery, searchOf } from '@muster/features/search/contract';
import { z } from 'zod';
import { MEMORY_LIMITS, MemoryDraft, MemoryKind, MemoryScope, MemorySource, MemoryText } from './values.ts';

export const MemoryStatus = z.enum(['active', 'proposed', 'declined']);
export type MemoryStatus = z.infer<typeof MemoryStatus>;

const Importance = z.number().min(0).max(1);

export const Memory = MemoryDraft.extend({
  id: Id,
  workspaceId: Id.nullable(),
  sessionId: Id.nullable().meta({ description: 'For the scope `session`' }),
  status: MemoryStatus,
  source: MemorySource,
  origin: z
    .object({ sessionId: Id, turnId: Id.nullable() })
    .nullable()
    .meta({ description: 'The turn that it came from, if the caller may see that' }),
  createdBy: Id,
  importance: Importance,
  pinned: z.boolean(),
  done: z.boolean().meta({ description: 'A to-do that is done, or a decision that no longer stands' }),
  uses: z.int().meta({ description: 'The turns that it was recalled for' }),
  lastUsedAt: Time.nullable(),
  outcomes: z
    .object({ completed: z.int(), failed: z.int() })
    .meta({ description: 'Of the turns in which it was the only match' }),
  score: z.number().meta({ description: 'importance × 0.9^(days since its last use) × log2(2 + uses)' }),
  skipped: z.int().optional().meta({ description: 'For a proposal: how many of its kind the caller has declined' }),
  createdAt: Time,
}).meta({ id: 'Memory' });
export type Memory = z.infer<typeof Memory>;

export const MemoryPlace = z.strictObject({
  scope: MemoryScope,
  workspaceId: Id.optional().meta({ description: 'For the scope `workspace`' }),
  sessionId: Id.optional().meta({ description: 'For the scope `session`' }),
});
export type MemoryPlace = z.infer<typeof MemoryPlace>;

export const MemoryQuery = PageQuery.extend({
  ...MemoryPlace.partial().shape,
  kind: MemoryKind.optional(),
  status: MemoryStatus.default('active'),
  turnId: Id.optional().meta({ description: 'Those that came from this turn' }),
});
export type MemoryQuery = z.infer<typeof MemoryQuery>;

export const Consolidation = z.object({
  merged: z.array(z.object({ kept: Memory, removed: z.array(Memory) })),
  recognised: z.array(z.object({ memory: Memory, kind: MemoryKind })),
});
export type Consolidation = z.infer<typeof Consolidation>;

const BELOW = { description: 'The score below which an entry goes' };
const Edits = z.strictObject({ text: MemoryText, kind: MemoryKind, importance: Importance, pinned: z.boolean() });
const changing = { access: members, audited: true } as const;

export const memoryRoutes = {
  createMemory: route({
    method: 'POST',
    path: '/v1/memories',
    summary: "Add an entry to a memory. Only admins add to the team's.",
    ...changing,
    status: 201,
    creates: true,
    body: MemoryPlace.extend({ ...Edits.partial().shape, text: MemoryText }),
    response: Memory,
  }),
  listMemories: route({
    method: 'GET',
    path: '/v1/memories',
    summary: 'List the entries, or the proposals, that the caller may see, newest first',
    access: signedIn,
    status: 200,
    query: MemoryQuery,
    response: pageOf(Memory),
  }),
  searchMemories: route({
    method: 'GET',
    path: '/v1/memories/search',
    summary: "Search the team's memory, the caller's own, and those of the workspace and the session that are named",
    access: signedIn,
    status: 200,
    query: SearchQuery.extend({ sessionId: Id.optional(), scope: MemoryScope.optional() }),
    response: searchOf(Memory.extend({ relevance: z.number() })),
  }),
  consolidateMemories: route({
    method: 'POST',
    path: '/v1/memories/consolidate',
    summary: 'Merge the duplicates in one memory, and recognise decisions and to-dos among its facts',
    ...changing,
    status: 200,
    body: MemoryPlace.extend({ preview: z.boolean().default(false).meta({ description: 'Change nothing' }) }),
    response: Consolidation,
  }),
  previewMemoryCleanUp: route({
    method: 'GET',
    path: '/v1/memories/clean-up',
    summary: 'List the entries of one memory that have faded. Decisions and pinned entries never do.',
    access: members,
    status: 200,
    query: z.object({ ...MemoryPlace.shape, below: z.coerce.number().min(0).max(100).default(0.05).meta(BELOW) }),
    response: z.object({ below: z.number(), items: z.array(Memory) }),
  }),
  cleanUpMemories: route({
    method: 'POST',
    path: '/v1/memories/clean-up',
    summary: 'Delete those of the previewed entries that are still faded',
    ...changing,
    status: 200,
    body: MemoryPlace.extend({
      below: z.number().min(0).max(100).meta(BELOW),
      ids: z.array(Id).max(MEMORY_LIMITS.inScope),
    }),
    response: z.object({ removed: z.int() }),
  }),
  getMemory: route({
    method: 'GET',
    path: '/v1/memories/{memoryId}',
    summary: 'Get an entry or a proposal',
    access: signedIn,
    status: 200,
    response: Memory,
  }),
  updateMemory: route({
    method: 'PATCH',
    path: '/v1/memories/{memoryId}',
    summary: 'Change an entry',
    ...changing,
    status: 200,
    body: Edits.extend({ done: z.boolean() }).partial(),
    response: Memory,
  }),
  decideMemory: route({
    method: 'POST',
    path: '/v1/memories/{memoryId}/decision',
    summary: 'Confirm a proposal, changed or not, or decline it. A second decision changes nothing.',
    ...changing,
    status: 200,
    body: Edits.extend({ scope: MemoryScope })
      .partial()
      .extend({ decision: z.enum(['confirm', 'decline']) }),
    response: Memory,
  }),
  deleteMemory: route({
    method: 'DELETE',
    path: '/v1/memories/{memoryId}',
    summary: 'Delete an entry or a proposal',
    ...changing,
    status: 204,
  }),
};
