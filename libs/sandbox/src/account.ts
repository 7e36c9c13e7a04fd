import { statSync } from 'node:fs';

export interface Account {
  uid: number;
  gid: number;
}

export const isRoot = process.getuid?.() === 0;

/** A runner that is root gives its working copies to this id, which Linux distributions leave unassigned. */
export const UNPRIVILEGED: Account = { uid: 60_999, gid: 60_999 };

/** Whose files a folder holds, and so whom commands in it act as. Undefined where the runner can only be itself. */
export function ownerOf(folder: string): Account | undefined {
  if (!isRoot) return undefined;
  const { uid, gid } = statSync(folder);
  return { uid, gid };
}
