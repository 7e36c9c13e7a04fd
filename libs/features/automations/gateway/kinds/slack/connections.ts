import type { Db, Policies, Sealer } from '@muster/db';
import type { AddressGuard, Logger } from '@muster/service-kit';
import { allSlackTriggers, openTokens, type SlackTrigger, TOKENS_LOST } from '../../../queries/slack/settings.ts';
import { noteConnection } from '../../../queries/triggers.ts';
import { SlackApi } from './api.ts';
import { SlackApp } from './app.ts';
import type { SlackArrivals } from './arrivals.ts';
import { type Envelope, stayConnected } from './connection.ts';
import type { SlackPresses } from './presses.ts';
import type { SlackReplier } from './replier.ts';

/** Changes of triggers are announced, so this matters only if that message is lost. */
const FRESH_MS = 10_000;

interface Connection {
  sealedTokens: Buffer;
  /** Undefined if the tokens cannot be opened. */
  app: SlackApp | undefined;
  close(): Promise<void>;
}

/** Each gateway has a socket for each Slack trigger. Slack gives an event to any one of an app's sockets. */
export class SlackConnections {
  private readonly open = new Map<string, Connection>();

  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly policies: Policies,
    private readonly guard: AddressGuard,
    private readonly arrivals: SlackArrivals,
    private readonly presses: SlackPresses,
    private readonly replier: SlackReplier,
    private readonly logger: Logger,
  ) {}

  /** One gateway is enough to look for the replies that are due. */
  async tick(isLeader: boolean): Promise<void> {
    const all = await this.policies.cached(allSlackTriggers, FRESH_MS);
    const triggers = new Map(all.map((trigger) => [trigger.scheduleId, trigger]));
    for (const [id, connection] of this.open) {
      if (triggers.get(id)?.sealedTokens.equals(connection.sealedTokens)) continue;
      this.open.delete(id);
      void connection.close();
    }
    for (const [id, trigger] of triggers) if (!this.open.has(id)) this.open.set(id, await this.connect(trigger));
    if (isLeader) await this.replier.startDue([...this.open.values()].flatMap(({ app }) => app ?? []));
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.open.values(), (connection) => connection.close()));
    await this.replier.settle();
  }

  private async connect(trigger: SlackTrigger): Promise<Connection> {
    const { scheduleId, sealedTokens, apiUrl } = trigger;
    const tokens = openTokens(this.sealer, trigger);
    if (!tokens) {
      await noteConnection(this.db, scheduleId, TOKENS_LOST);
      return { sealedTokens, app: undefined, close: async () => {} };
    }
    const app = new SlackApp(trigger, await SlackApi.open(this.guard, apiUrl, tokens));
    const warn = (what: string) => (err: unknown) => this.logger.warn({ scheduleId, err }, what);
    const stop = new AbortController();
    const listener = {
      onEnvelope: (envelope: Envelope) => void this.handle(app, envelope).catch(warn('an event from Slack failed')),
      onState: (problem?: string) =>
        noteConnection(this.db, scheduleId, problem).catch(warn("a Slack trigger's state was not stored")),
    };
    const listening = stayConnected(app, listener, stop.signal);
    const close = async (): Promise<void> => {
      stop.abort();
      await listening;
      app.api[Symbol.dispose]();
    };
    return { sealedTokens, app, close };
  }

  private async handle(app: SlackApp, envelope: Envelope): Promise<void> {
    if (envelope.type === 'interactive') return this.presses.take(app, envelope);
    if (await this.arrivals.take(app, envelope)) await this.replier.startDue([app]);
  }
}
