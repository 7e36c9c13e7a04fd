import { announceInputs } from '@muster/bus';
import type { ToolOutput } from '@muster/contracts';
import { askersOf, type DraftOf, Refusal, type SessionSummary, stricterMode, toolOutput } from '@muster/contracts';
import { allRoles, appendDecided, choiceIn, findUser, type SessionView, viewSession } from '@muster/db';
import { termsForTurn } from '@muster/features/models/queries';
import { holdsPersonalMemory, listSessions, turnExists } from '@muster/features/sessions/queries';
import { covers, narrowRole, sessionRight } from '@muster/policy';
import type { StoreToolContext } from '@muster/worker-kit';
import { storeTool } from '@muster/worker-kit';
import { AGENT_LIMITS } from '../contract/values.ts';
import { listPeersSpec, messagePeerSpec, NO_PEERS } from '../tools/spec.ts';

const MOST_PEERS = 50;
const MOST_WAITING = 3;

export async function ownView({ services, claim, turn }: StoreToolContext): Promise<SessionView> {
  const view = await viewSession(services.db, { kind: 'session', id: claim.sessionId }, turn.userId);
  if (!view) throw new Refusal('forbidden', 'The sender may no longer work in this session.');
  return view;
}

/** Whoever reads a shared session must not learn of the sender's private ones from it. */
const isPeer = (other: SessionView['session'], own: SessionView['session'], { claim }: StoreToolContext): boolean =>
  other.workspaceId === own.workspaceId &&
  !other.parentId &&
  !other.agent &&
  other.id !== (claim.ancestors[0] ?? own.id) &&
  (own.visibility === 'private' || other.visibility === 'workspace');

/** A turn that an agent sends acts as the same person. It can do no more than both sessions could, and its words grant nothing. */
export async function agentsTurn(
  to: SessionView,
  text: string,
  relation: 'peer' | 'self',
  { services: { db, policies }, claim, turn, call, runners }: StoreToolContext,
): Promise<DraftOf<'turn.queued'>> {
  const hops = (turn.terms.from?.hops ?? 0) + 1;
  if (hops > AGENT_LIMITS.hops)
    throw new Refusal(
      'rate_limited',
      `This has passed between agents ${AGENT_LIMITS.hops} times, which is the limit. Tell the person.`,
    );
  const known = { choice: await choiceIn(db, to.workspaceModels), roles: await policies.cached(allRoles) };
  const { replaced: _, role, ...models } = await termsForTurn(db, to, known);
  const askedBy = [...new Set([...(askersOf(turn.terms) ?? []), claim.ancestors[0] ?? claim.sessionId])];
  const { tools, programs } = to.copy.settings;
  return {
    type: 'turn.queued',
    turnId: call.id,
    userId: turn.userId,
    text: (await runners.masker()).mask(text),
    whenBusy: 'queue',

    ...models,
    programs,
    priority: turn.terms.priority,
    onAsk: turn.terms.onAsk,
    maxSteps: to.session.maxSteps,
    tools,
    mode: stricterMode(to.session.mode, turn.terms.mode),
    role: narrowRole(role, turn.terms.role),
    intent: { readOnly: turn.intent.readOnly, files: [] },
    from: { sessionId: claim.sessionId, relation, hops, askedBy },
  };
}

export const listPeers = storeTool(listPeersSpec, async (_, context) => {
  const { db } = context.services;
  const { session } = await ownView(context);
  const user = await findUser(db, context.turn.userId);
  const query = { workspaceId: session.workspaceId, archived: false, order: 'active', limit: 4 * MOST_PEERS } as const;
  const all: SessionSummary[] = user ? (await listSessions(db, user, query)).items : [];
  const peers = all
    .filter((other) => isPeer(other, session, context))
    .slice(0, MOST_PEERS)
    .map(({ id, title, status, activeAt }) => ({ id, title, status, active_at: activeAt }));
  const lines = peers.map(({ id, title, status }) => `${id} (${status}): ${JSON.stringify(title ?? '')}`);
  return toolOutput('ok', lines.join('\n') || NO_PEERS, { peers });
});

/** What holds in one session must not be got round by asking another. */
async function whyNotTo({ session }: SessionView, { services, claim }: StoreToolContext): Promise<string | undefined> {
  const family = [...claim.ancestors, claim.sessionId];
  const { rules } = await services.policies.of(session.workspaceId);
  if (rules.some(({ effect, sessionId }) => effect !== 'allow' && sessionId && family.includes(sessionId)))
    return 'This session has rules of its own, which would not hold there.';
  if (session.visibility === 'workspace' && (await holdsPersonalMemory(services.db, family[0] ?? claim.sessionId)))
    return 'Personal memory was recalled here, and other people read that session.';
  return undefined;
}

async function sendToPeer({ id, text }: { id: string; text: string }, context: StoreToolContext): Promise<ToolOutput> {
  const {
    services: { db, bus },
    turn,
    call,
  } = context;
  const own = await ownView(context);
  const peer = await viewSession(db, { kind: 'session', id }, turn.userId);
  const right = peer && isPeer(peer.session, own.session, context) ? sessionRight(peer.standing, peer.session) : null;
  if (!peer || !covers(right, 'write'))
    return toolOutput('error', `There is no peer ${id} that you may write to. list_peers names them.`);
  const obstacle = await whyNotTo(peer, context);
  if (obstacle) return toolOutput('denied', `Not sent. ${obstacle}`);
  const queued = await agentsTurn(peer, text, 'peer', context);
  const appended = await appendDecided(db, id, async (open, tx) => {
    if (await turnExists(tx, call.id)) return [];
    if (open.length <= MOST_WAITING) return [queued];
    throw new Refusal('rate_limited', `Not sent. That session has ${MOST_WAITING} messages waiting already.`);
  });
  announceInputs(bus, id, appended);
  return toolOutput('ok', 'Sent. That session takes it up once it is free, as a request from an agent.');
}

export const messagePeer = storeTool(messagePeerSpec, sendToPeer, async ({ id }, db, userId) =>
  (await viewSession(db, { kind: 'session', id }, userId))?.session.visibility === 'workspace'
    ? 'Everyone in the workspace could read this message, since that session is shared.'
    : undefined,
);
