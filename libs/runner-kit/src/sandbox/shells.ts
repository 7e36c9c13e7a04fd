import { existsSync } from 'node:fs';
import { type Environment, explainShortage, isDiskFull, messageOf, Refusal, SESSION_FOLDER } from '@muster/contracts';
import { type Command, type Exit, type Place, stoppedBy, WORKSPACE } from '@muster/sandbox';
import type { Shell, ShellCommand, ShellWatch } from '@muster/tools';
import { findBlocked, outerRepositoryOf, type SavedFiles } from '@muster/workspace';
import type { OpenCopy } from '../copies/open-copy.ts';
import type { AroundCommand, RunnerHooks } from '../hooks.ts';
import { ConfinedCommands } from './confined-commands.ts';
import type { Confinement } from './confinement.ts';
import type { Networks } from './networks.ts';
import type { SessionScratch } from './scratch-folders.ts';
import { Slots } from './slots.ts';
import { type UserFolders, UserFolderUpdates } from './user-folders.ts';

export interface ShellLimits {
  commands: number;
  processes: number;
}

interface User {
  copy: OpenCopy;
  sessionId: string;
  userId?: string | undefined;
  networkOf?: string | undefined;
  saved: SavedFiles;
  /** Without it, each command has an empty /tmp. */
  scratch?: SessionScratch | undefined;
  signal: AbortSignal;
  blocked: readonly string[];
  frozen: readonly string[];
  allowedHosts: readonly string[];
  /** Set for a command that was allowed because it only reads: the further globs that it cannot open. */
  confinedFrom?: readonly string[] | undefined;
  /** What has no copy, and a person has let this call change all the same. */
  mayLose?: readonly string[];
  around?: AroundCommand | undefined;
  /** Without them, it has the copy's home folder and no cache. */
  folders?: UserFolders;
  /** For the commands that ask for it. */
  environment?: { settings: Environment; secrets: Record<string, string> };
}

const readOnlyNote = (paths: readonly string[]): string =>
  `\n[Commands can only read what is too large for a copy to be kept: ${paths.slice(0, 5).join(', ')}. A command that names it in rm, mv or a redirection asks a person, and may then change it.]\n`;

/** On a disk too full for a new home folder, a command reads the setup's, so that it can still make room. */
function placeOf({ copy: { place }, folders }: User): Place {
  const { path = place.home, from } = folders?.home ?? {};
  return from && !existsSync(path) ? { ...place, home: from, homeIsReadOnly: true } : { ...place, home: path };
}

/** On a disk too full for it, a command goes without, since it may be the one that makes room. */
function scratchFolderOf({ scratch }: User): string | undefined {
  try {
    return scratch?.made();
  } catch (error) {
    if (isDiskFull(error)) return undefined;
    throw error;
  }
}

/** Runs everything that goes into the sandbox, within the runner's limits. */
export class Shells {
  readonly confined: ConfinedCommands;
  private readonly commands: Slots;
  /** Searches and git have their own, so that long commands do not hold them up. */
  private readonly readers: Slots;
  private readonly processes: Slots;
  private readonly updates: UserFolderUpdates;

  constructor(
    private readonly confinement: Confinement,
    private readonly networks: Networks,
    private readonly hooks: RunnerHooks,
    private readonly limits: ShellLimits,
  ) {
    this.confined = new ConfinedCommands(confinement, hooks);
    this.updates = new UserFolderUpdates(confinement);
    this.commands = new Slots(limits.commands);
    this.readers = new Slots(limits.commands);
    this.processes = new Slots(limits.processes);
  }

  /** How much of the limit on commands or on processes is used, whichever is more. */
  get use(): number {
    return Math.max(this.commands.use, this.processes.use);
  }

  of(user: User): Shell {
    const root = this.confinement.rootOf(user.copy.place);
    const sharer = user.userId ?? user.sessionId;
    return {
      root,
      savedRoot: root === WORKSPACE ? SESSION_FOLDER : user.saved.folder,
      gitPrefix: () => (user.copy.files.isOnHost ? outerRepositoryOf(user.copy.files.root)?.prefix : undefined),
      home: user.folders?.home.path ?? user.copy.place.home,
      cache: user.folders?.cache?.path,
      canConfine: () => this.confined.canRunIn(user.copy),
      blocked: user.blocked,
      isConfined: user.confinedFrom !== undefined,
      hasSecrets: Object.keys(user.environment?.secrets ?? {}).length > 0,
      run: async (command, watch) => {
        using slot = await (command.readOnly ? this.readers : this.commands).take(sharer, user.signal);
        const signal = watch.signal ? AbortSignal.any([user.signal, watch.signal]) : user.signal;
        return slot ? await this.run(user, command, { ...watch, signal }, false) : stoppedBy(user.signal);
      },
      start: async (command, watch) => {
        this.confinement.check(command);
        const slot = this.processes.tryTake(sharer);
        if (!slot)
          throw new Refusal(
            'unavailable',
            `It was not started: this runner has its limit of ${this.limits.processes} open processes.`,
          );
        const ended = this.run(user, command, watch, true).catch(
          (error): Exit => ({ kind: 'stopped', why: messageOf(explainShortage(error)), isFailure: true }),
        );
        return { ended: ended.finally(() => slot[Symbol.dispose]()) };
      },
    };
  }

  private async run(user: User, command: ShellCommand, given: ShellWatch, lasts: boolean): Promise<Exit> {
    using _held = user.copy.hold();
    // A language server serves all who have the copy. A copy that is one session's own has that session's id.
    const isShared = command.isConfinedServer || (command.readOnly && lasts);
    const watch = { ...given, account: isShared ? user.copy.id : (user.networkOf ?? user.sessionId) };
    const seesCache = command.isConfinedServer || (command.inEnvironment && !command.readOnly && !user.confinedFrom);
    const cache = seesCache ? user.folders?.cache : undefined;
    const folders = [user.folders?.home ?? [], cache ?? []].flat();
    const uncopied = await Promise.all(folders.map((folder) => this.updates.update(folder, user.copy.place)));
    const { copy, saved, environment } = user;
    if (command.isConfinedServer) {
      const subject = { copy, place: placeOf(user), globs: user.blocked, settings: environment?.settings };
      return await this.confined.run(command, { ...subject, cache: cache?.path }, watch);
    }
    if (user.confinedFrom) {
      const settings = environment && { ...environment.settings, variables: {} };
      const globs = [...user.blocked, ...user.confinedFrom];
      return await this.confined.run(
        command,
        { copy, saved, settings, place: { ...placeOf(user), scratch: scratchFolderOf(user) }, globs },
        watch,
      );
    }
    if (!command.inEnvironment || !environment) return await this.confine(user, command, watch, lasts);
    const { settings, secrets } = environment;
    const { mounts, variables, problems } = await this.hooks.commandEnvironment(settings, placeOf(user), cache?.path);
    for (const problem of [...problems, ...uncopied.filter(Boolean)])
      watch.onOutput(Buffer.from(`[${problem}]\n`), 'stderr');
    const equipped = {
      ...command,
      mounts: [...mounts, ...(command.mounts ?? [])],
      variables: { ...variables, ...secrets },
    };
    return await this.confine(user, equipped, watch, lasts);
  }

  private async confine(user: User, command: Command, watch: ShellWatch, lasts: boolean): Promise<Exit> {
    const {
      copy,
      sessionId,
      networkOf = sessionId,
      saved,
      blocked,
      frozen,
      allowedHosts,
      mayLose = [],
      folders,
    } = user;
    const unkept = command.readOnly ? [] : copy.unkeptBut(mayLose);
    // A language server is for all the sessions with this copy and home folder, so it gets no session's files.
    const place = {
      ...placeOf(user),
      saved: command.readOnly && lasts ? undefined : saved.made(),
      scratch: command.readOnly && lasts ? undefined : scratchFolderOf(user),
      blocked: await findBlocked(copy.files, blocked),
      frozen: command.readOnly ? [] : [...(await findBlocked(copy.files, frozen)).map(({ path }) => path), ...unkept],
    };
    if (command.readOnly) return this.confinement.run(command, place, watch);

    const tooLarge = new AbortController();
    using shared = await this.networks.join(networkOf, { allowedHosts, lasts, onVisit: watch.onVisit });
    const use = copy.diskWith(place.home, folders?.cache?.path);
    using disk = await use.watch(() => tooLarge.abort(`Stopped. ${copy.disk.overLimit}`));
    const scratchUse = place.scratch ? user.scratch?.disk : undefined;
    using scratch = await scratchUse?.watch(() => tooLarge.abort(`Stopped. ${scratchUse.overLimit}`));
    const { maxFileBytes } = scratch?.isOver ? scratch : disk;
    const signal = AbortSignal.any([watch.signal, tooLarge.signal]);
    const run: Parameters<AroundCommand>[0] = (view) =>
      this.confinement.run(
        { ...command, env: { ...shared?.env, ...command.env } },
        { ...place, ...view, loopback: shared?.loopback, maxFileBytes },
        { ...watch, signal },
      );
    const exit = await (user.around?.(run, watch) ?? run());
    for (const one of tooLarge.signal.aborted ? [] : [use, scratchUse])
      if (one && (await one.room()) < 0) watch.onOutput(Buffer.from(`\n[${one.overLimit}]\n`), 'stderr');
    if (unkept.length && exit.kind === 'exited' && exit.code)
      watch.onOutput(Buffer.from(readOnlyNote(unkept)), 'stderr');
    return exit;
  }
}
