import { routes, type SessionEvent } from '@muster/api';
import { follow, PagedTranscript } from '@muster/client';
import type { Snapshot } from '@muster/transcript';
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { cache, client, handleSignOut, refresh } from '../api/cache.ts';
import { useOnReconnect } from '../api/connection.ts';
import { refreshFiles } from '../files/refresh-files.ts';
import type { Earlier } from './earlier-turns.tsx';

/** Refetches the lists elsewhere on the screen that an event makes stale. */
function refreshLists({ type }: SessionEvent): void {
  if (/^(turn|approval|child)\./.test(type)) void refresh(routes.listSessions, routes.getSession, routes.listApprovals);
  if (type === 'tool.finished' || type.startsWith('process.')) refreshFiles();
  if (type === 'turn.finished') void refresh(routes.listUnknownCalls, routes.listNotifications);
  if (type === 'turn.finished' || type === 'child.finished' || type === 'changes.restored')
    void refresh(routes.listFolder, routes.getFile, routes.listChanges);
}

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** The cache drops it a few minutes after it was last opened, and at a sign-out. */
function cachedTranscript(id: string): PagedTranscript {
  const transcript = cache.getQueryData<PagedTranscript>(['transcript', id]) ?? new PagedTranscript(client, id);
  cache.setQueryData(['transcript', id], transcript);
  return transcript;
}

interface Watched {
  data: Snapshot | undefined;
  error: Error | null;
  isConnected: boolean;
  isVisible: boolean;
  earlier: Earlier;
  refetch(): void;
}

/** It has the session's last turns, and all from each of `wantedTurns` on. */
export function useConversation(
  { id, lastSeq }: { id: string; lastSeq: number },
  wantedTurns: readonly string[],
): Watched {
  const [transcript] = useState(() => cachedTranscript(id));
  const [data, setData] = useState(() =>
    transcript.seq >= lastSeq && !wantedTurns.length ? transcript.snapshot() : undefined,
  );
  const [error, setError] = useState<Error | null>(null);
  const [isConnected, setConnected] = useState(true);
  const [isLoading, setLoading] = useState(false);
  // A browser allows six connections to one host, so tabs in the background give theirs up.
  const isVisible = useSyncExternalStore(onVisibility, () => !document.hidden);

  const watch = useEffectEvent(async (turnIds: readonly string[], signal: AbortSignal): Promise<void> => {
    await transcript.catchUp(lastSeq, signal);
    for (const turnId of turnIds) await transcript.readFrom(turnId, signal);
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
    watch(wantedTurns, leaving.signal).catch((cause) => {
      if (leaving.signal.aborted) return;
      setError(cause);
      handleSignOut(cause);
      void refresh(routes.getSession, routes.listSessions);
    });
    return () => leaving.abort();
  }, [isVisible, error, wantedTurns]);

  useOnReconnect(() => setError(null));

  function load(): void {
    setLoading(true);
    transcript
      .readEarlier()
      .then(() => setData(transcript.snapshot()), setError)
      .finally(() => setLoading(false));
  }

  return {
    data,
    error,
    isConnected,
    isVisible,
    earlier: { exist: transcript.hasEarlier, isLoading, load },
    refetch: () => setError(null),
  };
}
