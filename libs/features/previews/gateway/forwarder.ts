import { type ClientRequest, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, networkIdOf, Refusal } from '@muster/contracts';
import { type Db, findByToken, type SessionView } from '@muster/db';
import { bearerOf, isUpgrade, type RunnerStreams, takeSocket } from '@muster/gateway-kit';
import { PREVIEW_LIMITS, portStream } from '../contract/index.ts';
import { type HeaderMap, type Passage, towardsBrowser, towardsServer } from '../rules/index.ts';
import { type ConnectionArgs, Connections } from './connections.ts';
import { NoServer } from './pages.ts';

export interface Destination extends Passage {
  sessionId: string;
  /** Asked only for a new connection. */
  view(): Promise<SessionView>;
}

const UPGRADE = { connection: 'Upgrade', upgrade: 'websocket' };

interface Answer {
  message: IncomingMessage;
  /** If the server has taken a WebSocket. */
  socket?: Duplex;
}

function answerTo(outgoing: ClientRequest, mayUpgrade: boolean): Promise<Answer> {
  return new Promise((resolve, reject) => {
    outgoing.on('error', reject);
    outgoing.once('close', () => reject(new Error('The connection closed.')));
    outgoing.once('response', (message) => resolve({ message }));
    if (!mayUpgrade) return;
    outgoing.once('upgrade', (message, socket, head) => {
      if (head.length) socket.unshift(head);
      resolve({ message, socket });
    });
  });
}

function join(browser: Duplex, server: Duplex, headers: HeaderMap): void {
  if (browser.destroyed) return void server.destroy();
  const lines = Object.entries(headers).flatMap(([name, value = []]) =>
    [value].flat().map((one) => `${name}: ${one}\r\n`),
  );
  browser.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`, 'latin1');
  browser.once('close', () => server.destroy());
  // A WebSocket has no use for half a connection, and a server may never close its half.
  server.once('finish', () => server.destroy());
  server.once('close', () => browser.end(() => browser.destroy()));
  browser.pipe(server).pipe(browser);
}

function explained(error: unknown, port: number): Error {
  if (error instanceof Refusal) return error.code === 'not_found' ? new NoServer(error.message) : error;
  return new NoServer(
    `What listens on port ${port} gave no HTTP answer (${codeOf(error) ?? 'it closed the connection'}).`,
  );
}

/** Forwards a request to a server in a session's sandbox, and the answer back. Bodies stream both ways. */
export class Forwarder {
  private readonly connections = new Connections();

  constructor(
    private readonly db: Db,
    private readonly streams: RunnerStreams,
  ) {}

  async forward(request: IncomingMessage, response: ServerResponse, to: Destination): Promise<void> {
    const { message, socket } = await this.send(request, response, await this.argsOf(request, to), to.port);
    const headers = towardsBrowser(message.headers, to);
    if (socket) return join(takeSocket(response), socket, { ...headers, ...UPGRADE });
    const status = message.statusCode ?? 0;
    if (status < 200) {
      message.destroy();
      throw new NoServer(`What listens on port ${to.port} answered with the status ${status}.`);
    }
    response.writeHead(status, headers);
    // The body may be long in coming, as that of an event stream is.
    if (!message.readableLength && !message.complete) response.flushHeaders();
    // Whichever side breaks off, the other is destroyed, and so hears of it.
    await pipeline(message, response).catch(() => {});
  }

  private async argsOf(request: IncomingMessage, to: Destination): Promise<ConnectionArgs> {
    const headers = towardsServer(request.headers, to);
    // The previewed app may have tokens of its own.
    const bearer = bearerOf(request);
    if (bearer && (await findByToken(this.db, bearer))) delete headers.authorization;
    return {
      agent: this.connections,
      host: to.sessionId,
      port: to.port,
      method: request.method,
      path: request.url,
      headers: { ...headers, ...(isUpgrade(request) && UPGRADE) },
      open: async () => {
        const view = await to.view();
        const network = networkIdOf(view.session.id, view.ancestors ?? [], view.copy.id);
        return this.streams.open(view, portStream, () => ({ network, port: to.port }));
      },
    };
  }

  private async send(
    request: IncomingMessage,
    response: ServerResponse,
    args: ConnectionArgs,
    port: number,
  ): Promise<Answer> {
    if (this.connections.waitingFor(args) >= PREVIEW_LIMITS.waitingRequests)
      throw new Refusal(
        'rate_limited',
        `${PREVIEW_LIMITS.waitingRequests} requests are waiting for port ${port} already.`,
      );
    const { method, headers } = request;
    const hasBody = headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
    for (;;) {
      if (response.destroyed) throw new NoServer('The browser has left.');
      const outgoing = httpRequest(args);
      const abandon = (): unknown => outgoing.destroy();
      response.once('close', abandon);
      if (hasBody) request.pipe(outgoing);
      else outgoing.end();
      try {
        return await answerTo(outgoing, isUpgrade(request));
      } catch (error) {
        response.off('close', abandon);
        // A server may close a kept connection just as it is used again.
        if (!outgoing.reusedSocket || hasBody || (method !== 'GET' && method !== 'HEAD')) throw explained(error, port);
      }
    }
  }
}
