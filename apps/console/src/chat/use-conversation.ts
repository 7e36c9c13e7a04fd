import { LIMITS, type LoggedEvent, routes, type SessionEvent } from '@muster/api';
import { follow } from '@muster/client';
import { type Snapshot, Transcript } from '@muster/transcript';
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { cache, client, handleSignOut, refresh } from '../api/cache.ts';

/** Each range of the log is known beforehand, since it has no gaps. So all are asked for at once. */
async function catchUp(transcript: Transcript, id: string, lastSeq: number, signal: AbortSignal): Promise<void> {
  async function readRange(from: number): Promise<LoggedEvent[]> {
    const events: LoggedEvent[] = [];
    const to = Math.min(from + LIMITS.pageItems, lastSeq);
    while (from + events.length < to) {
      const after = from + events.length;
      const { items } = await client.call(routes.listEvents, {
        params: { id },
        query: { after, limit: to - after },
        signal,
      });
      if (!items.length) break;
      events.push(...items);
    }
    return events;
  }
  const { seq } = transcript;
  const ranges = Array.from({ length: Math.ceil((lastSeq - seq) / LIMITS.pageItems) }, (_, index) =>
    readRange(seq + index * LIMITS.pageItems),
  );
  for (const events of await Promise.all(ranges)) for (const event of events) transcript.apply(event);
}

/** Refetches the lists elsewhere on the screen that an event makes stale. */
function refreshLists({ type }: SessionEvent): void {
  if (/^(turn|approval|child)\./.test(type)) void refresh(routes.listSessions, routes.getSession, routes.listApprovals);
  if (type === 'turn.finished') void refresh(routes.listUnknownCalls, routes.listNotifications);
  if (type === 'turn.finished' || type === 'child.finished' || type === 'changes.restored')
    void refresh(routes.listFolder, routes.getFile, routes.listChanges);
}

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** The cache drops it a few minutes after it was last opened, and at a sign-out. */
function cachedTranscript(id: string): Transcript {
  const transcript = cache.getQueryData<Transcript>(['transcript', id]) ?? new Transcript();
  cache.setQueryData(['transcript', id], transcript);
  return transcript;
}

interface Watched {
  data: Snapshot | undefined;
  error: Error | null;
  isConnected: boolean;
  isVisible: boolean;
  refetch(): void;
}

export function useConversation({ id, lastSeq }: { id: string; lastSeq: number }): Watched {
  const [transcript] = useState(() => cachedTranscript(id));
  const [data, setData] = useState(() => (transcript.seq >= lastSeq ? transcript.snapshot() : undefined));
  const [error, setError] = useState<Error | null>(null);
  const [isConnected, setConnected] = useState(true);
  // A browser allows six connections to one host, so tabs in the background give theirs up.
  const isVisible = useSyncExternalStore(onVisibility, () => !document.hidden);

  const watch = useEffectEvent(async (signal: AbortSignal): Promise<void> => {
    await catchUp(transcript, id, lastSeq, signal);
    setData(transcript.snapshot());
    let isDrawn = true;
    const options = {
      after: transcript.seq,
      reconnectTimeoutMs: Number.POSITIVE_INFINITY,
      signal,
      onConnection: setConnected,
    };
    for await (const event of follow(client, id, options)) {
      transcript.apply(event);
      refreshLists(event);
      if (!isDrawn) continue;
      isDrawn = false;
      // Once a frame, however many events come.
      requestAnimationFrame(() => {
        isDrawn = true;
        setData(transcript.snapshot());
      });
    }
  });

  useEffect(() => {
    if (!isVisible || error) return undefined;
    const leaving = new AbortController();
    watch(leaving.signal).catch((cause) => {
      if (leaving.signal.aborted) return;
      setError(cause);
      handleSignOut(cause);
      void refresh(routes.getSession, routes.listSessions);
    });
    return () => leaving.abort();
  }, [isVisible, error]);

  return { data, error, isConnected, isVisible, refetch: () => setError(null) };
}
