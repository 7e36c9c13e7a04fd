import { earlierText, type LoggedEvent, SEARCH_HISTORY } from '@muster/contracts';

/** Something that was once in the conversation. Its number is its event's. */
export interface Entry {
  entry: number;
  from: string;
  text: string;
}

function entryOf(event: LoggedEvent): Entry | undefined {
  const of = (from: string, ...parts: string[]): Entry => ({
    entry: event.seq,
    from,
    text: parts.filter(Boolean).join('\n'),
  });
  switch (event.type) {
    case 'turn.queued':
    case 'turn.steered':
      if (event.type === 'turn.queued' && event.retries) return undefined;
      return of(
        'person',
        ...((event.type === 'turn.queued' && event.history) || []).map(earlierText),
        event.text,
        ...(event.attachments ?? []).flatMap(({ path, text = '' }) => [`[Attached: ${path}]`, text]),
      );
    case 'model.finished': {
      if (event.finish === 'error') return undefined;
      const calls = event.toolCalls.filter(({ name }) => name !== SEARCH_HISTORY);
      return of('you', event.text, ...calls.map((call) => `${call.name} ${JSON.stringify(call.arguments)}`));
    }
    case 'tool.finished':
      return event.parentId || event.name === SEARCH_HISTORY ? undefined : of(`result of ${event.name}`, event.text);
    case 'tool.resolved':
      return of('person', `Of ${event.name} (${event.target}): ${event.finding}`, event.note ?? '');
    case 'process.ended':
    case 'context.added':
      return of('Muster', event.text ?? '');
    case 'changes.restored':
      return of('Muster', `A person's ${event.direction}:`, ...event.paths);
    default:
      return undefined;
  }
}

/** A message that is still queued, or was withdrawn there, has never reached the model, and is none. */
export async function* entriesIn(log: AsyncIterable<LoggedEvent>): AsyncGenerator<Entry> {
  const waiting = new Map<string, Entry[]>();
  const started = new Set<string>();
  for await (const event of log) {
    if (event.type === 'turn.started') {
      started.add(event.turnId);
      yield* waiting.get(event.turnId) ?? [];
      waiting.delete(event.turnId);
    }
    const entry = entryOf(event);
    if (!entry?.text) continue;
    if (started.has(event.turnId)) yield entry;
    else waiting.set(event.turnId, [...(waiting.get(event.turnId) ?? []), entry]);
  }
}
