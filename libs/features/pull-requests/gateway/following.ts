import { announceInputs, type Bus } from '@muster/bus';
import { Refusal } from '@muster/contracts';
import { type Db, lockRow, type SessionView } from '@muster/db';
import { hasForge } from '@muster/features/workspaces/queries';
import { type Call, unlessStale } from '@muster/gateway-kit';
import type { Follow, pullRequestRoutes } from '../contract/index.ts';
import { getFollow, setFollow } from '../queries/follows.ts';

function whyNoFollowing(view: SessionView): string | undefined {
  if (view.ancestors) return `A child's pull request is followed by its root session, ${view.ancestors[0]}.`;
  if (view.session.agent) return 'A session with an outside agent cannot follow a pull request.';
  return hasForge(view) ? undefined : 'Only a git workspace that has a forge and a token has pull requests to follow.';
}

export async function followOf(db: Db, view: SessionView): Promise<Follow> {
  const follow = await getFollow(db, { sessionId: view.session.id, settings: view.copy.settings });
  return follow.userId || !whyNoFollowing(view) ? follow : { ...follow, isOn: false };
}

export async function switchFollow(db: Db, bus: Bus, call: Call<typeof pullRequestRoutes.setFollow>): Promise<Follow> {
  const { view, user, body } = call;
  const problem = body.isOn && whyNoFollowing(view);
  if (problem) throw new Refusal('conflict', problem);
  const sessionId = view.session.id;
  const place = { sessionId, settings: view.copy.settings };
  const current = (tx: Db) => lockRow(tx, 'sessions', sessionId).then(() => followOf(tx, view));
  announceInputs(bus, sessionId, await unlessStale(db, call, current, (tx) => setFollow(tx, place, user.id, body)));
  return followOf(db, view);
}
