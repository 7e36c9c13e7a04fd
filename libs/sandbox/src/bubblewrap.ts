import { existsSync, lstatSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { canKeepPath, SESSION_FOLDER } from '@muster/contracts';
import { ownerOf } from './account.ts';
import { AGENT_ID, type EtcFiles, etcMounts, HOME } from './etc.ts';
import type { Loopback } from './loopback.ts';
import type { MountNamespace } from './mount-namespace.ts';
import { withinNamespace } from './namespaces.ts';
import { mountsForRoot } from './own-devices.ts';
import type { PinnedMount } from './pinned-mounts.ts';
import { privateTmpfs, scratchMounts } from './scratch.ts';

export const WORKSPACE = '/workspace';
export const PROGRAMS = '/opt/muster/bin';
const MAX_PROCESSES = 1024;

/** The first descriptor after stdin, stdout, stderr and the script. */
const FIRST_MOUNT_FD = 4;

const NAMESPACES = ['pid', 'ipc', 'uts', 'cgroup-try'];
const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32'];

/** The host's folders that a command may see. */
export interface Place {
  /** A real path, with no link in it. */
  workspace: string;
  home: string;
  homeIsReadOnly?: true;
  /** The workspace is a folder that people also use on the host. */
  sharedWithHost: boolean;
  /** A session's saved files, which commands may read. */
  saved?: string | undefined;
  /** A session's /tmp. Without it, a command has an empty one. */
  scratch?: string | undefined;
  /** Without one, a command has a loopback of its own. */
  loopback?: Loopback | undefined;
  /** Where the workspace and the home folder have a layer. `workspace` is then the path by which it is reached there. */
  namespace?: MountNamespace | undefined;
  /** What the workspace's git borrows. */
  mounts?: readonly Mount[] | undefined;
  /** Where Muster keeps a git folder for commands, if the workspace's own lies outside it. */
  shadowFolder?: string | undefined;
  /** A file of the host that covers the workspace's `.git` file. */
  gitFile?: string | undefined;
  /** Values for `user.name` and `user.email`, in place of Muster's. */
  gitIdentity?: Record<string, string> | undefined;
  maxFileBytes?: number | undefined;
  blocked?: readonly Blocked[] | undefined;
  /** Paths in the workspace that are read-only. */
  frozen?: readonly string[] | undefined;
}

/** A path in the workspace that is covered with something that nobody can open. */
export interface Blocked {
  path: string;
  isFolder: boolean;
  /** For a file: one of the host that is shown in its place. */
  standIn?: string;
}

export const FILE_COVER = 'blocked-file';

/** One more folder of the host. A command finds it by the variable, which also holds where there is no sandbox. */
export interface Mount {
  host: string;
  at: string;
  variable?: string;
  writable?: true;
}

export interface Fixtures {
  /** The sandbox's own folder. */
  scratch: string;
  /** Their descriptors follow those of the pinned mounts. Then come the system call filter's and that of `SYSTEM_MOUNTS`. */
  etc: EtcFiles;
  /** Programs that Muster brings along, by name. They come last in PATH. */
  programs: Record<string, string>;
}

function systemMounts(): string[] {
  return [
    ...SYSTEM.filter(existsSync).flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
    ),
    // Left to itself, bubblewrap makes the parents of a mount for their owner alone.
    ...['/etc', '/etc/ssl', '/home', '/opt', '/opt/muster', PROGRAMS].flatMap((path) => [
      '--perms',
      '0755',
      '--dir',
      path,
    ]),
    ...['--proc', '/proc', '--dev', '/dev'],
    ...privateTmpfs('/dev/shm'),
  ];
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === '/' ? [] : [...foldersAbove(dirname(path)), '--perms', '0755', '--dir', dirname(path)];

/** Whether commands see it without a mount of its own. */
export const isInSystem = (path: string): boolean => SYSTEM.some((folder) => `${path}/`.startsWith(`${folder}/`));

/** In such a repository git would chmod each folder that it makes, setgid bit and all, which the filter refuses. */
const isSharedWithGroup = (workspace: string): boolean =>
  [workspace, join(workspace, '.git')].some(
    (folder) => existsSync(folder) && (statSync(folder).mode & 0o2020) === 0o2020,
  );
const GROUP_UMASK = ['sh', '-c', 'umask g+rwx; exec "$@"', 'sh'];

/**
 * Bubblewrap reads these from a descriptor, and so waits for them before it starts any process. If the runner dies
 * first, the sandbox has no program to run.
 */
export const SYSTEM_MOUNTS = `${systemMounts().join('\0')}\0`;

/**
 * Root mounts first and drops its privileges inside, since the folders may lie where no other user can reach them.
 * Either way the command ends up as `agent`, in a user namespace of its own, with no capability.
 */
function identity(workspace: string): { options: string[]; wrapper: string[] } {
  const owner = ownerOf(workspace);
  const noCapabilities = ['--cap-drop', 'ALL'];
  if (!owner || owner.uid === 0) {
    const guards = owner ? mountsForRoot() : [];
    return {
      options: ['--unshare-user', '--uid', AGENT_ID, '--gid', AGENT_ID, ...noCapabilities, ...guards],
      wrapper: [],
    };
  }
  const toDrop = ['CAP_SETUID', 'CAP_SETGID', 'CAP_DAC_READ_SEARCH'].flatMap((capability) => ['--cap-add', capability]);
  const asOwner = ['setpriv', `--reuid=${owner.uid}`, `--regid=${owner.gid}`, '--clear-groups', '--inh-caps=-all'];
  const asAgent = ['unshare', '--user', `--map-user=${AGENT_ID}`, `--map-group=${AGENT_ID}`];
  return { options: [...noCapabilities, ...toDrop], wrapper: [...asOwner, ...asAgent] };
}

/** Where commands see the workspace. A host folder keeps its own path too, which its virtualenvs and builds name. */
export function rootsOf({ workspace, sharedWithHost }: Place): string[] {
  const hostPath = withinNamespace(workspace);
  return sharedWithHost && canKeepPath(hostPath) ? [WORKSPACE, hostPath] : [WORKSPACE];
}

/** Every path to the workspace has all of its guards, and descriptors of its own. */
function workspaceMounts(place: Place, fixtures: Fixtures, pinned: readonly PinnedMount[]): string[] {
  return rootsOf(place).flatMap((root, round) => [
    ...foldersAbove(root),
    ...pinned.flatMap(({ path, writable }, index) => [
      writable ? '--bind-fd' : '--ro-bind-fd',
      String(FIRST_MOUNT_FD + round * pinned.length + index),
      join(root, path),
    ]),
    ...(place.gitFile ? ['--ro-bind', place.gitFile, join(root, '.git')] : []),
    ...(place.blocked ?? []).flatMap(({ path, isFolder, standIn }) =>
      isFolder
        ? ['--perms', '0000', '--tmpfs', join(root, path), '--remount-ro', join(root, path)]
        : ['--ro-bind', standIn ?? join(fixtures.scratch, FILE_COVER), join(root, path)],
    ),
  ]);
}

export function bubblewrapArguments(
  argv: string[],
  place: Place,
  fixtures: Fixtures,
  pinned: readonly PinnedMount[],
  mounts: readonly Mount[],
  readOnly: boolean,
): string[] {
  const roots = rootsOf(place);
  const firstEtcFd = FIRST_MOUNT_FD + roots.length * pinned.length;
  const filterFd = firstEtcFd + fixtures.etc.files.length;
  const scratch = scratchMounts(place.scratch, [...mounts.map(({ at }) => at), ...roots], readOnly);
  const { options, wrapper } = identity(place.workspace);
  return [
    ...['--die-with-parent', '--new-session', '--hostname', 'sandbox'],
    ...NAMESPACES.map((namespace) => `--unshare-${namespace}`),
    ...(place.loopback ? [] : ['--unshare-net']),
    ...['--args', String(filterFd + 1)],
    ...etcMounts(),
    ...scratch.first,
    ...options,
    ...fixtures.etc.files.flatMap(({ name }, index) => [
      '--perms',
      '0644',
      '--file',
      String(firstEtcFd + index),
      `/etc/${name}`,
    ]),
    ...Object.entries(fixtures.programs).flatMap(([name, path]) => ['--ro-bind', path, `${PROGRAMS}/${name}`]),
    ...[place.homeIsReadOnly ? '--ro-bind' : '--bind', place.home, HOME],
    ...(place.saved ? ['--ro-bind', place.saved, SESSION_FOLDER] : []),
    ...mounts.flatMap(({ host, at, writable }) => [...foldersAbove(at), writable ? '--bind' : '--ro-bind', host, at]),
    ...workspaceMounts(place, fixtures, pinned),
    ...scratch.last,
    ...['--seccomp', String(filterFd)],
    ...['--remount-ro', '/', '--chdir', WORKSPACE, '--'],
    ...wrapper,
    ...(place.sharedWithHost && isSharedWithGroup(place.workspace) ? GROUP_UMASK : []),
    ...['prlimit', `--nproc=${MAX_PROCESSES}`, '--core=0'],
    ...(place.maxFileBytes ? [`--fsize=${place.maxFileBytes}`] : []),
    '--',
    ...argv,
  ];
}
