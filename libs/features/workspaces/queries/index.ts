export { deleteSession } from './discards.ts';
export { type ForgeAccess, forgeOfWorkspace, hasForge, type WorkspaceForge } from './forge.ts';
export type { PullFollower } from './pull-follower.ts';
