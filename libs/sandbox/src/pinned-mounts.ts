import fs from 'node:fs';
import { basename, dirname } from 'node:path';

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;

const ALWAYS_GUARDED = ['hooks', 'config'];
// These hold the hooks and config of submodules and of other worktrees.
const GUARDED_IF_THERE = ['modules', 'worktrees', 'config.worktree'];

/** Mounted by descriptor, since a running command could swap a path for a link to anywhere on the host. */
export interface PinnedMount {
  fd: number;
  /** Relative to the workspace. */
  path: string;
  writable: boolean;
}

function pin(path: string): number | undefined {
  try {
    return fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  } catch {
    return undefined;
  }
}

/** The mounts that make up /workspace. The caller closes their descriptors. */
export function pinWorkspace(
  workspace: string,
  guardGit: boolean,
  blocked: readonly string[],
  frozen: readonly string[],
): PinnedMount[] {
  const fd = fs.openSync(workspace, O_RDONLY | O_DIRECTORY);
  if (fs.readlinkSync(`/proc/self/fd/${fd}`) !== workspace) {
    fs.closeSync(fd);
    throw new Error(`${workspace} now leads to another folder.`);
  }
  return [
    { fd, path: '.', writable: true },
    ...(guardGit ? gitMounts(fd) : []),
    ...heldInPlace(fd, [...blocked.map(dirname), ...frozen], frozen),
  ];
}

/** A mount cannot be renamed. Otherwise a command could move a blocked file's folder, and the next one find it there. */
function heldInPlace(workspaceFd: number, paths: readonly string[], frozen: readonly string[]): PinnedMount[] {
  const fds = new Map<string, number | undefined>([['.', workspaceFd]]);
  const open = (path: string): number | undefined => {
    if (!fds.has(path)) fds.set(path, pin(`/proc/self/fd/${open(dirname(path))}/${basename(path)}`));
    return fds.get(path);
  };
  for (const path of paths) open(path);
  const isFrozen = (path: string): boolean => frozen.some((one) => `${path}/`.startsWith(`${one}/`));
  return [...fds].flatMap(([path, fd]) =>
    path === '.' || fd === undefined ? [] : { fd, path, writable: !isFrozen(path) },
  );
}

/**
 * The owner's own git runs a folder's hooks and obeys its config on the host, so commands get both read-only.
 * `.git` becomes a mount too, which keeps it from being moved aside.
 */
function gitMounts(workspaceFd: number): PinnedMount[] {
  const git = pin(`/proc/self/fd/${workspaceFd}/.git`);
  if (git === undefined) return [];
  const guarded = [...ALWAYS_GUARDED, ...GUARDED_IF_THERE].flatMap((name) => {
    const fd = pin(`/proc/self/fd/${git}/${name}`);
    return fd === undefined ? [] : [{ fd, path: `.git/${name}`, writable: false }];
  });
  // Where hooks or config is missing or is a link, a command could supply its own, so all of .git is read-only.
  return [
    {
      fd: git,
      path: '.git',
      writable: ALWAYS_GUARDED.every((name) => guarded.some(({ path }) => path === `.git/${name}`)),
    },
    ...guarded,
  ];
}

/** A `commondir` file would send git elsewhere for hooks and config. No ordinary `.git` folder has one. */
export function removeGitRedirect(mounts: readonly PinnedMount[]): void {
  const git = mounts.find((mount) => mount.path === '.git');
  const path = `/proc/self/fd/${git?.fd}/commondir`;
  if (git?.writable && fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false) fs.unlinkSync(path);
}
