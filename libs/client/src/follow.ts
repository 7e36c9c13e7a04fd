import { ListVersions, routes, SessionEvent } from '@muster/api';
import { createParser } from 'eventsource-parser';
import { type Client, isTransient } from './client.ts';

const RECONNECT_MS = 500;
/** More than two of the gateway's heartbeats, which are up to 22 s apart. */
const SILENCE_MS = 50_000;

export interface StreamOptions {
  /** How long the server may be away before this gives up. */
  reconnectTimeoutMs?: number;
  signal?: AbortSignal;
  /** Called each time that a connection is made, or cannot be. */
  onConnection?(isUp: boolean): void;
}

export interface FollowOptions extends StreamOptions {
  /** Begin after this seq. */
  after?: number | undefined;
  /** Or begin at this turn. With neither, it begins at the log's start. */
  fromTurn?: string;
}

/**
 * A session's events, for as long as they are read. It reconnects by itself, and gives each logged event once.
 * After a reconnect the text of an open call starts again at offset 0.
 */
export async function* follow(
  client: Client,
  sessionId: string,
  options: FollowOptions = {},
): AsyncGenerator<SessionEvent> {
  let { after } = options;
  const open: Open = (input) =>
    client.open(routes.listEvents, {
      ...input,
      params: { id: sessionId },
      query: after === undefined ? { fromTurn: options.fromTurn } : { after },
    });
  for await (const data of readReconnecting(open, options)) {
    // A newer server may send kinds of event that this client does not know.
    const event = SessionEvent.safeParse(JSON.parse(data)).data;
    if (event && 'seq' in event) after = event.seq;
    if (event) yield event;
  }
}

/** The versions of the caller's lists: at once, at each change, and after each reconnect. */
export async function* followLists(client: Client, options: StreamOptions = {}): AsyncGenerator<ListVersions> {
  for await (const data of readReconnecting((input) => client.open(routes.getListVersions, input), options))
    yield ListVersions.parse(JSON.parse(data));
}

type Open = (input: { headers: Record<string, string>; signal: AbortSignal }) => Promise<Response>;

async function* readReconnecting(open: Open, options: StreamOptions): AsyncGenerator<string> {
  const { reconnectTimeoutMs = 120_000, signal } = options;
  for (let lastConnectedAt = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))) {
    signal?.throwIfAborted();
    const watchdog = new Watchdog();
    const opening = open({
      headers: { accept: 'text/event-stream' },
      signal: AbortSignal.any([watchdog.signal, ...(signal ? [signal] : [])]),
    });
    const response = await watchdog.during(opening).catch((error) => {
      if (!isTransient(error) || Date.now() - lastConnectedAt > reconnectTimeoutMs) throw error;
    });
    options.onConnection?.(Boolean(response?.body));
    if (!response?.body) continue;
    yield* readUntilDisconnected(response.body, watchdog);
    if (watchdog.signal.aborted) options.onConnection?.(false);
    lastConnectedAt = Date.now();
  }
}

/** Aborts a request whose server is silent, as when a laptop has changed networks and nothing closed the connection. */
class Watchdog {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;

  async during<T>(waiting: Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.controller.abort(new Error('no answer')), SILENCE_MS);
    try {
      return await waiting;
    } finally {
      clearTimeout(timer);
    }
  }
}

async function* readUntilDisconnected(body: NonNullable<Response['body']>, watchdog: Watchdog): AsyncGenerator<string> {
  // Not every browser can iterate over a stream.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => watchdog.during(reader.read());
  const parsed: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => void parsed.push(data) });
  try {
    for (let read = await next(); !read.done; read = await next()) {
      parser.feed(read.value);
      yield* parsed.splice(0);
    }
  } catch {
    // The caller reconnects, as it does when the stream ends.
  } finally {
    reader.cancel().catch(() => {
      // A stream that has already failed rejects with that failure again.
    });
  }
}
