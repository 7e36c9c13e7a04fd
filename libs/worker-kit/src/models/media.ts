import { posix } from 'node:path';
import type { LoadedMedia, Message, UserMessage } from '@muster/core';

type Load = (ref: string) => Promise<Buffer | undefined>;

async function loaded(message: UserMessage, load: Load): Promise<UserMessage> {
  const media: LoadedMedia[] = [];
  const lines = [message.text];
  for (const { kind, mediaType, path, of } of message.shown ?? []) {
    const bytes = await load(path).catch(() => undefined);
    if (bytes) media.push({ kind, mediaType, name: posix.basename(of), bytes });
    else lines.push(`[${JSON.stringify(of)} is not shown after all: the file is gone.]`);
  }
  return { role: 'user', text: lines.join('\n'), media };
}

const shows = (message: Message): message is UserMessage => message.role === 'user' && Boolean(message.shown?.length);

/** Reads the files that a request shows. They are held for that one request, and never by the history. */
export async function withMedia(history: readonly Message[], load: Load): Promise<readonly Message[]> {
  if (!history.some(shows)) return history;
  return Promise.all(history.map((message) => (shows(message) ? loaded(message, load) : message)));
}
