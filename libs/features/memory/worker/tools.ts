import { nameFor, type ToolOutput, toolOutput } from '@muster/contracts';
import type { StoreToolContext } from '@muster/worker-kit';
import { fitting, storeTool } from '@muster/worker-kit';
import { describeSkip, MemoryKind } from '../contract/values.ts';
import { kindOf } from '../rules/capture.ts';
import { entryLine } from '../rules/showing.ts';
import { recallMemorySpec, rememberSpec } from '../tools/spec.ts';
import { propose } from './proposing.ts';
import type { SessionMemories } from './session-memories.ts';

type Context = StoreToolContext<{ memories: SessionMemories }>;

const PAGE = 20;
const OFF: ToolOutput = toolOutput('error', 'Memory is switched off in this workspace.');

const PROPOSED = 'Proposed. It is kept only if a person confirms it, so do not say that it is saved.';

export const remember = storeTool(
  rememberSpec,
  async ({ text, kind = kindOf(text), scope = 'workspace' }, context: Context) => {
    const { services, memories, turn, claim } = context;
    if (!claim.copy.settings.memory) return OFF;
    const proposal = { text, kind, scope, ...memories.whereabouts(turn), turnId: turn.id, source: 'model' } as const;
    const event = await propose(services, proposal);
    const output =
      event.type === 'memory.skipped'
        ? toolOutput(event.reason === 'full' ? 'error' : 'ok', describeSkip(event))
        : toolOutput('ok', scope === 'session' ? 'It is in the memory.' : PROPOSED);
    return { ...output, events: [event] };
  },
);

export const recallMemory = storeTool(recallMemorySpec, async ({ query, id, kind, offset = 0 }, context: Context) => {
  const { memories, turn, claim, call, cancel } = context;
  if (!claim.copy.settings.memory) return OFF;
  const isList = !id && !query;
  const find = async () => {
    if (id) return { entries: await memories.named(turn, id), total: 0 };
    if (!query) return memories.open(turn, kind ? [kind] : MemoryKind.options, { limit: PAGE, offset });
    const entries = (await memories.search(turn, [query], cancel)).filter((one) => one.kind === (kind ?? one.kind));
    return { entries: entries.slice(offset, offset + PAGE / 2), total: entries.length };
  };
  const { entries: found, total } = await find();
  if (id && !found.length) return toolOutput('error', `There is no memory ${id}.`);
  const entries = fitting(found, call);
  await memories.record(turn, isList ? { matches: [], others: entries } : { matches: entries, others: [] });
  const next = offset + entries.length;
  const lines = [
    ...entries.map((entry) => entryLine(entry) + (entry.done ? ' [done, or no longer standing]' : '')),
    ...(next < total ? [`[${total} in all. Go on with offset ${next}.]`] : []),
  ];
  return toolOutput('ok', lines.join('\n') || 'No memory matches.', {
    memories: entries.map(({ id, kind, scope, text }) => ({ id: nameFor(id), kind, scope, text })),
  });
});
