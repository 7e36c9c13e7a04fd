import type { LoggedEvent, Session } from '@muster/contracts';
import { earlierText } from '@muster/contracts';
import { allNames, type Db, pagedLog } from '@muster/db';
import type { EventFilter } from '@muster/gateway-kit';
import type { Masker } from '@muster/secrets';
import { type CallFinished, type MessageRow, Transcript, type Update } from '@muster/transcript';

/** The fence is longer than any inside, so that what a tool printed stays text. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

const literal = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#&!]/g, '\\$&');

type UserNames = ReadonlyMap<string, string>;

function messageBlock(
  { userId, from, at, text, attachments = [], history = [], isRetry }: MessageRow,
  names: UserNames,
): string {
  const sender = `${from ? 'An agent, for ' : ''}${literal(names.get(userId) ?? userId)}`;
  const heading = `## ${sender}, ${at.slice(0, 16).replace('T', ' ')} UTC`;
  if (isRetry) return `${heading}\n\n*Tried again.*\n\n## Muster`;
  const files = attachments.map(({ name }) => `*Attached: ${literal(name)}*`);
  const earlier = history.map(earlierText).join('\n\n');
  return [heading, earlier && fenced(earlier), text, ...files, '## Muster'].filter(Boolean).join('\n\n');
}

function callBlocks({ row, result: { name, status, execution, text } }: CallFinished): string[] {
  return [
    `**${literal(name)}** (${status}${execution === 'external' ? ', only reported' : ''})`,
    fenced(JSON.stringify(row?.modelCall?.arguments ?? {}, null, 2), 'json'),
    fenced(text),
  ];
}

function blocksOf(update: Update, names: UserNames): string[] {
  switch (update.kind) {
    case 'message-sent':
      return update.row.isSteer ? [messageBlock(update.row, names)] : [];
    case 'message-dequeued':
      return [messageBlock(update.row, names)];
    case 'answer-finished':
      return update.text && update.status !== 'failed' ? [update.text] : [];
    case 'call-finished':
      return update.result.parentId ? [] : callBlocks(update);
    case 'flow-finished':
      return [update.result.text];
    case 'notice':
      return update.event.type === 'context.compacted' ? ['*The conversation was compacted.*'] : [];
    case 'turn-finished': {
      const { status, error } = update.end;
      return status === 'completed'
        ? []
        : [`*The turn ${error ? `failed: ${literal(error.detail)}` : 'was cancelled.'}*`];
    }
    default:
      return [];
  }
}

async function* markdown(db: Db, title: string, log: AsyncIterable<LoggedEvent>): AsyncGenerator<string> {
  const names = await allNames(db, 'users');
  const transcript = new Transcript();
  yield `# ${literal(title)}`;
  for await (const event of log) {
    for (const update of transcript.apply(event)) yield* blocksOf(update, names);
    transcript.dropFinished();
  }
  for (const message of transcript.snapshot().queued) yield messageBlock(message, names);
}

/** The log has the model's calls as it made them, and may be older than a secret. */
async function* maskedLog(db: Db, sessionId: string, masker: Masker, shown: EventFilter): AsyncGenerator<LoggedEvent> {
  for await (const event of pagedLog(db, sessionId)) yield masker.maskAll(shown(event));
}

export async function* exportSession(
  db: Db,
  session: Session,
  format: 'markdown' | 'jsonl',
  masker: Masker,
  shown: EventFilter,
): AsyncGenerator<string> {
  const log = maskedLog(db, session.id, masker, shown);
  const title = masker.mask(session.title ?? 'Untitled session');
  if (format === 'markdown') for await (const block of markdown(db, title, log)) yield `${block}\n\n`;
  else for await (const event of log) yield `${JSON.stringify(event)}\n`;
}
