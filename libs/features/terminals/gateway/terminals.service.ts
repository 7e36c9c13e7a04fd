import { randomUUIDv7 } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { announceInputs, type Bus, type RunnerClient } from '@muster/bus';
import { networkIdOf, Refusal, type ResponseOf, tryEach } from '@muster/contracts';
import { type Db, isOwnAndPrivate, type Policies, type SessionView, viewSession } from '@muster/db';
import {
  type Call,
  type Idempotency,
  maskScopeOf,
  type RunnerStreams,
  type Sockets,
  type WorkingCopies,
} from '@muster/gateway-kit';
import type { Terminal, terminalRoutes } from '../contract/index.ts';
import { recordOpening } from '../queries/index.ts';
import { requireRoom, type ShellPolicy, shellPolicyFor, whyEnded } from '../rules/restrictions.ts';
import { processStream, type SandboxTerms, terminalStream, terminalsRpc } from '../rules/runner-rpc.ts';
import { Relay } from './relay.ts';

type CallOf<Name extends keyof typeof terminalRoutes> = Call<(typeof terminalRoutes)[Name]>;

/** The working copy may have to be made first. */
const OPEN_MS = 60_000;
const MASKER_MS = 1000;

export class TerminalsService {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly policies: Policies,
    private readonly runners: RunnerClient,
    private readonly copies: WorkingCopies,
    private readonly streams: RunnerStreams,
    private readonly sockets: Sockets,
    private readonly idempotency: Idempotency,
  ) {}

  open(call: CallOf<'openTerminal'>): Promise<Terminal> {
    return this.idempotency.unlessDone(call, () => this.openNew(call));
  }

  private async openNew(call: CallOf<'openTerminal'>): Promise<Terminal> {
    const { view, user, body: size } = call;
    const terms = await this.requireShell(view, user.id);
    const own = { id: randomUUIDv7(), sessionId: view.session.id, userId: user.id };
    const { sessionId, userId } = own;
    // Each runner counts again, but knows only its own.
    const everywhere = await this.runners.askAll(terminalsRpc.list, {});
    requireRoom(
      everywhere.flatMap(({ reply }) => reply.terminals),
      own,
    );
    const request = {
      ...own,
      size,
      terms,
      networkOf: networkIdOf(sessionId, view.ancestors ?? [], view.copy.id),
      privateTo: (await isOwnAndPrivate(this.db, sessionId, userId)) ? userId : undefined,
    };
    const { runner } = await this.copies.runnerOf(view);
    let terminal: Terminal | undefined;
    try {
      const { reply } = await this.copies.poll(view, terminalsRpc.open, (copy) => ({ copy, ...request }), OPEN_MS);
      announceInputs(this.bus, sessionId, [await recordOpening(this.db, own)]);
      terminal = await this.idempotency.once(call, async () => reply);
      return terminal;
    } finally {
      // Either the model would never hear of its changes, or a repeat of the request has opened another first.
      if (terminal?.id !== own.id)
        this.runners.notify(runner, terminalsRpc.close, { ...own, reason: 'It could not be opened.' });
    }
  }

  async list({ view, user }: CallOf<'listTerminals'>): Promise<ResponseOf<typeof terminalRoutes.listTerminals>> {
    const { offReason } = await this.policyOf(view, user.id, true);
    const { reply } = await this.copies.poll(view, terminalsRpc.list, () => ({ sessionId: view.session.id }));
    const items = reply.terminals
      .filter(({ userId }) => userId === user.id)
      .map(({ terms: _, ...terminal }) => terminal);
    return { items, nextCursor: null, offReason: offReason ?? reply.problem };
  }

  async close({ view, user, params }: CallOf<'closeTerminal'>): Promise<undefined> {
    const request = { id: params.terminalId, sessionId: view.session.id, userId: user.id, reason: 'You ended it.' };
    await this.copies.ask(await this.copies.runnerOf(view), terminalsRpc.close, () => request);
  }

  async attach(call: CallOf<'attachTerminal'>): Promise<undefined> {
    const { view, user, params, query } = call;
    await this.requireShell(view, user.id);
    const request = { id: params.terminalId, userId: user.id, after: query.after };
    await this.relay(call, () => this.streams.open(view, terminalStream, () => request));
  }

  async watch(call: CallOf<'watchProcess'>): Promise<undefined> {
    const request = { callId: call.params.callId, after: call.query.after };
    await this.relay(call, () => this.streams.open(call.view, processStream, () => request));
  }

  /** The process may be a shell itself. */
  async write({ view, user, params, body }: CallOf<'writeToProcess'>): Promise<undefined> {
    await this.requireShell(view, user.id);
    const request = { sessionId: view.session.id, callId: params.callId, text: body.text };
    await this.copies.ask(await this.copies.runnerOf(view), terminalsRpc.write, () => request);
  }

  /** Compares the open shells with the rules as they are now, so no message about a change has to arrive. */
  async endForbidden(): Promise<void> {
    const answers = await this.runners.askAll(terminalsRpc.list, {});
    const open = answers.flatMap(({ runner, reply }) => reply.terminals.map((terminal) => ({ runner, ...terminal })));
    await tryEach(open, async ({ runner, terms, id, sessionId, userId }) => {
      const view = await viewSession(this.db, { kind: 'session', id: sessionId }, userId);
      // What is kept may be older than the shell.
      const isInDoubt = view && whyEnded(terms, await this.policyOf(view, userId, false));
      const reason = isInDoubt && whyEnded(terms, await this.policyOf(view, userId, true));
      if (reason) this.runners.notify(runner, terminalsRpc.close, { id, sessionId, userId, reason });
    });
  }

  private async relay(call: CallOf<'attachTerminal' | 'watchProcess'>, open: () => Promise<Duplex>): Promise<void> {
    const scope = maskScopeOf(call.view, call.user);
    let masker = await this.policies.masker(scope);
    const stream = await open();
    const socket = await this.sockets.accept(call, stream);
    // Output waits for no query. If this one fails, the secrets that were loaded last still hold.
    const reloading = setInterval(() => Promise.allSettled([this.policies.masker(scope)]), MASKER_MS);
    const secrets = {
      masker: () => this.policies.lastMasker(scope) ?? masker,
      refresh: async () => {
        masker = this.policies.lastMasker(scope) ?? (await this.policies.masker(scope));
      },
    };
    const relay = new Relay(socket, stream, secrets, call.query.acks);
    void relay.run().finally(() => clearInterval(reloading));
  }

  private async requireShell(view: SessionView, userId: string): Promise<SandboxTerms> {
    const { offReason, terms } = await this.policyOf(view, userId, true);
    if (offReason) throw new Refusal('forbidden', `The shell is off. ${offReason}`);
    return terms;
  }

  private async policyOf({ session, ancestors }: SessionView, userId: string, afresh: boolean): Promise<ShellPolicy> {
    const workspace = await this.policies.of(session.workspaceId, afresh);
    return shellPolicyFor(workspace, { sessionId: session.id, userId, ancestors: ancestors ?? undefined });
  }
}
