import { spawnSync } from 'node:child_process';
import { hash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, quoted } from '@muster/contracts';
import { isRoot, ownerOf, UNPRIVILEGED, unconfinedAs } from './account.ts';
import {
  bubblewrapArguments,
  FILE_COVER,
  type Fixtures,
  type Mount,
  type Place,
  PROGRAMS,
  rootsOf,
  SYSTEM_MOUNTS,
  WORKSPACE,
} from './bubblewrap.ts';
import { EtcFiles, HOME, UNCONFINED_GITCONFIG, writeOwnEtc } from './etc.ts';
import { FilterFile } from './filter-file.ts';
import { Loopback } from './loopback.ts';
import { MountNamespace } from './mount-namespace.ts';
import { Namespaces, nsenterPrefix, WAIT } from './namespaces.ts';
import { type PinnedMount, pinWorkspace } from './pinned-mounts.ts';
import { type Exit, type Launch, runProcess, type Watch } from './process.ts';
import { remedyFor } from './remedy.ts';
import { PLAIN_SHELL, REPORTING_SHELL, ScriptFile } from './script.ts';
import { withNothingWritable } from './sealed.ts';

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const ENVIRONMENT = {
  LANG: 'C.UTF-8',
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  GIT_EDITOR: 'true',
};

export interface SandboxOptions {
  /** bubblewrap's path, or null to run commands with no confinement at all. */
  bubblewrap: string | null;
  dataDir: string;
  programs: Fixtures['programs'];
}

/** A bash script, or a program: one of the sandbox's own, or else from PATH. */
export type Command = ({ script: string } | { program: string; args: string[] }) & {
  /** It cannot change the workspace. */
  readOnly?: true;
  /** It cannot change any other folder of the host either. */
  sealed?: true;
  /** Bubblewrap has these too, so they must be Muster's own: one such as LD_PRELOAD would act on the host. */
  env?: Record<string, string>;
  /** These are set inside. A PATH goes before the usual one. */
  variables?: Record<string, string>;
  mounts?: Mount[];
};

function gitConfigVariables(settings: Record<string, string> = {}): Record<string, string> {
  const entries = Object.entries(settings);
  const variables = entries.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ]);
  return entries.length ? { GIT_CONFIG_COUNT: String(entries.length), ...Object.fromEntries(variables) } : {};
}

export class Sandbox {
  /** Not in /tmp, which many systems clean under a running program. */
  private readonly scratch: string;
  /** Set once overlays are known to work. Anyone but root has a user namespace for them. */
  private overlays: { user: Namespaces | undefined } | undefined;

  constructor(private readonly options: SandboxOptions) {
    const folder = join(options.dataDir, 'copies', 'sandbox');
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.scratch = fs.realpathSync(folder);
    if (!fs.existsSync(join(folder, FILE_COVER))) fs.closeSync(fs.openSync(join(folder, FILE_COVER), 'a', 0));
    writeOwnEtc(this.scratch);
  }

  /** The workspace's path as commands see it. */
  rootOf(place: Pick<Place, 'workspace'>): string {
    return this.options.bubblewrap ? WORKSPACE : place.workspace;
  }

  /** A file with this text, to be mounted. It stays, so the text must hold no secret. */
  fileWith(text: string): string {
    const path = join(this.scratch, `text-${hash('sha256', text)}`);
    if (fs.existsSync(path)) return path;
    const draft = `${path}.${randomUUID()}`;
    fs.writeFileSync(draft, text);
    fs.chmodSync(draft, 0o755);
    fs.renameSync(draft, path);
    return path;
  }

  /** Undefined without a sandbox, where all commands have the host's. */
  async openLoopback(): Promise<Loopback | undefined> {
    return this.options.bubblewrap ? Loopback.open(this.options.bubblewrap, this.overlays?.user) : undefined;
  }

  /** Undefined where overlays cannot be mounted. */
  async openMountNamespace(): Promise<MountNamespace | undefined> {
    return this.overlays && MountNamespace.open(this.overlays.user);
  }

  /** Tries a command in an overlay, which the kernel, its policy or the data folder's file system may not allow. Null if it ran. */
  async probeOverlays(): Promise<string | null> {
    const folder = join(this.scratch, `overlay-${randomUUID()}`);
    const overlay = { lower: join(folder, 'lower'), upper: join(folder, 'upper'), work: join(folder, 'work') };
    await using held = new AsyncDisposableStack();
    try {
      held.defer(() => void spawnSync('sh', ['-c', 'chmod -R u+rwx "$0"; rm -rf "$0"', folder]));
      const inLower = join(overlay.lower, 'folder');
      for (const path of [...Object.values(overlay), inLower]) fs.mkdirSync(path, { recursive: true });
      for (const path of isRoot ? [overlay.upper, inLower] : []) fs.chownSync(path, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
      const user = isRoot ? undefined : await Namespaces.open(['user'], ['unshare', '--map-current-user', ...WAIT]);
      const namespace = held.adopt(await MountNamespace.open(user), (one) => one.close());
      await namespace.mount(folder, [overlay]);
      const place = {
        workspace: namespace.reach(overlay.upper),
        home: overlay.upper,
        sharedWithHost: false,
        namespace,
      };
      const said = await this.tryIn(place, 'rmdir folder && mkdir folder');
      if (!said) this.overlays = { user };
      return said;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Whatever the command leaves running ends with it. */
  async run(given: Command, place: Place, watch: Watch): Promise<Exit> {
    const { bubblewrap } = this.options;
    const command = this.withShellIfNeeded(given);
    using script = new ScriptFile(this.scratch, 'script' in command ? command.script : '', command.variables);
    if (!bubblewrap) return await runProcess(this.unconfined(command, place, script), watch);
    using etc = new EtcFiles(this.scratch, place.gitIdentity);
    using filter = new FilterFile(this.scratch, place);
    const pinned = pinWorkspace(place.workspace, place.blocked?.map(({ path }) => path) ?? [], place.frozen ?? []);
    try {
      const exit = await runProcess(this.confined(bubblewrap, command, place, { script, pinned, etc, filter }), watch);
      return exit.kind === 'exited' ? { ...exit, leftRunning: script.leftRunning() } : exit;
    } finally {
      for (const { fd } of pinned) fs.closeSync(fd);
    }
  }

  /** Tries a command. Null if it ran; else what went wrong, and the remedy. */
  async probe(): Promise<string | null> {
    const folder = join(this.scratch, 'probe');
    fs.mkdirSync(folder, { recursive: true });
    if (isRoot) fs.chownSync(folder, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
    const said = await this.tryIn({ workspace: folder, home: folder, sharedWithHost: false }, 'true').catch(String);
    return said && remedyFor(said, this.options.bubblewrap ?? 'bwrap');
  }

  private async tryIn(place: Place, script: string): Promise<string | null> {
    let said = '';
    const onOutput = (bytes: Buffer): void => {
      said += bytes.toString();
    };
    const exit = await this.run({ script }, place, {
      timeoutMs: 20_000,
      signal: new AbortController().signal,
      onOutput,
    });
    return exit.kind === 'exited' && exit.code === 0 ? null : said.trim() || exit.kind;
  }

  /** Only a shell can set variables inside. */
  private withShellIfNeeded(command: Command): Command {
    if ('script' in command || !Object.keys(command.variables ?? {}).length) return command;
    const { program, args, ...rest } = command;
    return { ...rest, script: `exec -- ${quoted(program, ...args)}` };
  }

  private confined(
    bubblewrap: string,
    command: Command,
    place: Place,
    { script, pinned, etc, filter }: { script: ScriptFile; pinned: PinnedMount[]; etc: EtcFiles; filter: FilterFile },
  ): Launch {
    const { programs } = this.options;
    const { mounts = [], readOnly } = command;
    const pathOf = (name: string): string => (Object.hasOwn(programs, name) ? `${PROGRAMS}/${name}` : name);
    const argv = 'script' in command ? REPORTING_SHELL : [pathOf(command.program), ...command.args];
    const workspace = pinned.map((mount) => ({ ...mount, writable: mount.writable && !readOnly }));
    const options = bubblewrapArguments(
      argv,
      place,
      { scratch: this.scratch, programs, etc },
      workspace,
      [...(place.mounts ?? []), ...mounts],
      Boolean(readOnly),
    );
    const [program = '', ...args] = [
      ...nsenterPrefix([...(place.loopback?.options ?? []), ...(place.namespace?.options ?? [])]),
      bubblewrap,
      ...(command.sealed ? withNothingWritable(options) : options),
    ];
    const env = {
      ...ENVIRONMENT,
      HOME,
      USER: 'agent',
      ...(readOnly && place.scratch && { TMPDIR: '/dev/shm' }),
      AGENT_NODE: `${PROGRAMS}/node`,
      PATH: `${SYSTEM_PATH}:${PROGRAMS}`,
      ...Object.fromEntries(mounts.flatMap(({ variable, at }) => (variable ? [[variable, at]] : []))),
      ...command.env,
    };
    return {
      program,
      args,
      cwd: '/',
      env,
      fds: [script, ...rootsOf(place).flatMap(() => pinned), ...etc.files, filter].map(({ fd }) => fd),
      goAhead: SYSTEM_MOUNTS,
    };
  }

  private unconfined(command: Command, place: Place, script: ScriptFile): Launch {
    const { programs } = this.options;
    // A search only reads, so it needs no owner.
    const owner = 'program' in command && command.program === 'rg' ? undefined : ownerOf(place.workspace);
    const [program = '', ...args] = [
      ...unconfinedAs(owner),
      ...('script' in command ? PLAIN_SHELL : [programs[command.program] ?? command.program, ...command.args]),
    ];
    const env = {
      ...ENVIRONMENT,
      HOME: place.home,
      GIT_CONFIG_SYSTEM: join(this.scratch, UNCONFINED_GITCONFIG),
      ...gitConfigVariables(place.gitIdentity),
      AGENT_NODE: programs.node ?? 'node',
      PATH: [process.env.PATH ?? SYSTEM_PATH, ...Object.values(programs).map((path) => dirname(path))].join(':'),
      ...Object.fromEntries(
        (command.mounts ?? []).flatMap(({ variable, host }) => (variable ? [[variable, host]] : [])),
      ),
      ...command.env,
    };
    return {
      program,
      args,
      cwd: place.workspace,
      env,
      fds: [script.fd],
      goAhead: 'script' in command ? '\n' : undefined,
    };
  }
}
