import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Bus, onListsChanged } from '@muster/bus';
import { coalesced, type ListVersions } from '@muster/contracts';
import type { Db } from '@muster/db';
import { EVENT_STREAM_HEADERS } from '@muster/gateway-kit';
import type { ServiceContext } from '@muster/service-kit';
import { readListVersions } from '../queries/list-versions.ts';

/** However busy the team is, checks are this far apart, and take no more than a tenth of one connection's time. */
const PAUSE = { leastMs: 500, timesTheCheck: 9, mostMs: 10_000 };
const HEARTBEAT_MS = 15_000;

interface ListStream {
  userId: string;
  tokenId: string;
  response: ServerResponse;
  sent?: string;
  wroteAt: number;
}

function send(stream: ListStream, versions: ListVersions): void {
  const json = JSON.stringify(versions);
  const isNews = json !== stream.sent;
  // A client that is not reading gets the latest once it does.
  if (stream.response.writableNeedDrain || (!isNews && performance.now() - stream.wroteAt < HEARTBEAT_MS)) return;
  stream.response.write(isNews ? `data: ${json}\n\n` : ': heartbeat\n\n');
  stream.sent = json;
  stream.wroteAt = performance.now();
}

/**
 * This gateway's streams of list versions. All that they tell is read from Postgres, for all of them at once.
 * A signal over NATS only brings the next check forward, so none has to arrive.
 */
export class ListStreams {
  private readonly streams = new Set<ListStream>();

  constructor(
    private readonly db: Db,
    bus: Bus,
    private readonly context: ServiceContext,
  ) {
    context.stopping.addEventListener('abort', () => {
      for (const { response } of this.streams) response.destroy();
    });
    // The timer repeats a check that fails, and logs it.
    onListsChanged(bus, () => void this.check().catch(() => {}));
  }

  countOf(userId: string): number {
    return [...this.streams].filter((stream) => stream.userId === userId).length;
  }

  open(caller: Pick<ListStream, 'userId' | 'tokenId'>, versions: ListVersions, response: ServerResponse): void {
    if (this.context.stopping.aborted) response.destroy();
    if (response.destroyed) return;
    const stream = { ...caller, response, wroteAt: 0 };
    this.streams.add(stream);
    response.once('close', () => this.streams.delete(stream));
    response.writeHead(200, EVENT_STREAM_HEADERS);
    send(stream, versions);
  }

  readonly check = coalesced(async () => {
    const streams = [...this.streams];
    if (!streams.length) return;
    const since = performance.now();
    const byToken = await readListVersions(this.db, [...new Set(streams.map(({ tokenId }) => tokenId))]);
    for (const stream of streams) {
      const versions = byToken.get(stream.tokenId);
      if (versions) send(stream, versions);
      else stream.response.destroy();
    }
    const pauseMs = Math.max(PAUSE.leastMs, (performance.now() - since) * PAUSE.timesTheCheck);
    await sleep(Math.min(pauseMs, PAUSE.mostMs));
  });
}
