import { ListVersions, routes } from '@muster/api';
import { followLists } from '@muster/client';
import { useEffect } from 'react';
import type { z } from 'zod';
import { client, handleSignOut, refreshInTurn } from './cache.ts';
import { noteConnection } from './connection.ts';
import { useMe } from './me.ts';
import { inOneTab } from './one-tab.ts';

const RETRY_MS = 5000;

const ROUTES_OF: Record<keyof ListVersions, { path: string }[]> = {
  sessions: [routes.listSessions, routes.getSession],
  approvals: [routes.listApprovals, routes.listRunningChildren],
  inbox: [routes.listNotifications, routes.listUnknownCalls, routes.listMemories],
  schedules: [routes.listSchedules, routes.getSchedule, routes.listRuns],
};

/** The versions, or null while the server cannot be reached. */
const News = ListVersions.nullable();
type News = z.infer<typeof News>;

async function readStream(onNews: (news: News) => void, signal: AbortSignal): Promise<void> {
  const onConnection = (isUp: boolean): void => void (isUp || signal.aborted || onNews(null));
  while (!signal.aborted) {
    try {
      const options = { signal, onConnection, reconnectTimeoutMs: Number.POSITIVE_INFINITY };
      for await (const versions of followLists(client, options)) onNews(versions);
    } catch (error) {
      if (signal.aborted) return;
      handleSignOut(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Refetches lists as they change. A browser allows six connections to one host, so one tab listens and tells the others. */
export function useLiveLists(): void {
  const { id } = useMe();
  useEffect(() => {
    const name = `lists of ${id}`;
    const tabs = new BroadcastChannel(name);
    const leaving = new AbortController();
    let known: ListVersions | undefined;

    function apply(news: News): void {
      noteConnection(news !== null);
      if (!news) return;
      for (const list of ListVersions.keyof().options)
        if (news[list] !== known?.[list]) refreshInTurn(...ROUTES_OF[list]);
      known = news;
    }

    function share(news: News): void {
      tabs.postMessage(news);
      apply(news);
    }

    tabs.onmessage = ({ data }) => apply(News.parse(data));
    inOneTab(name, (signal) => readStream(share, signal), leaving.signal);
    return () => {
      leaving.abort();
      tabs.close();
    };
  }, [id]);
}
