import { type Access, Refusal, type Right, type User, type WorkspaceSummary } from '@muster/contracts';
import { approvalRight, covers, hasRole, workspaceRight } from '@muster/policy';
import { type Db, findWorkspaceFor, getApproval, type SessionView, viewSession } from '@muster/store';

const DOING: Record<Right, string> = { read: 'see', write: 'work in', manage: 'manage' };

export const notFound = (what: string): Refusal => new Refusal('not_found', `There is no such ${what}.`);

/** Someone with no right at all gets the same answer as if the thing did not exist. */
function demand(held: Right | null, needed: Right, what: string): Right {
  if (!held) throw notFound(what);
  if (!covers(held, needed))
    throw new Refusal('forbidden', `Your role does not let you ${DOING[needed]} this ${what}.`);
  return held;
}

export async function reachWorkspace(db: Db, user: User, id: string, needed: Right): Promise<WorkspaceSummary> {
  const found = await findWorkspaceFor(db, id, user.id);
  if (!found) throw notFound('workspace');
  const { membership, ...workspace } = found;
  const right = demand(workspaceRight({ userId: user.id, role: user.role, membership }), needed, 'workspace');
  return { ...workspace, right };
}

/** Applies a route's access rule, and returns the resource that it had to look up. */
export async function authorise(
  db: Db,
  user: User,
  access: Exclude<Access, { kind: 'public' }>,
  id: string,
): Promise<{ workspace?: WorkspaceSummary; view?: SessionView }> {
  switch (access.kind) {
    case 'role':
      if (hasRole(user.role, access.atLeast)) return {};
      throw new Refusal('forbidden', `This needs the role ${access.atLeast}, and yours is ${user.role}.`);
    case 'self':
      if (user.id === id || user.role === 'admin') return {};
      throw new Refusal('forbidden', "Only an admin may manage another user's tokens.");
    case 'workspace':
      return { workspace: await reachWorkspace(db, user, id, access.right) };
    case 'session':
    case 'turn':
    case 'approval': {
      const view = await viewSession(db, { kind: access.kind, id }, user.id);
      if (!view) throw notFound(access.kind);
      const needsOther = access.kind === 'approval' && (await getApproval(db, id)).needsOtherApprover;
      demand(approvalRight({ ...view.standing, role: user.role }, view.session, needsOther), access.right, access.kind);
      return { view };
    }
  }
}
