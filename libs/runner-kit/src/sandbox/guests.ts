import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { allowedHostsOf, messageOf, type PlacedCopy, quoted, type StdioConfig, type Withheld } from '@muster/contracts';
import { filledIn, type Pipes, placesOf } from '@muster/mcp';
import { type Exit, HOME, ownerOf, type Place, WORKSPACE } from '@muster/sandbox';
import type { Visit } from '@muster/tools';
import { findBlocked } from '@muster/workspace';
import type { Copies } from '../copies/copies.ts';
import type { RunnerHooks } from '../hooks.ts';
import type { Confinement } from './confinement.ts';
import { LIFETIME_MS } from './confinement.ts';
import { emptyFolder } from './empty-folder.ts';
import type { Networks } from './networks.ts';
import { UserFolderUpdates } from './user-folders.ts';

const PROGRAMS_AT = '/opt/muster/mcp';
const NOT_FOUND = 127;
const REFUSALS_SHOWN = 3;

/** A program that the team has set up: a stdio MCP server, or an outside agent. */
export interface Guest {
  name: string;
  config: StdioConfig;
  variables: Record<string, string>;
  allowedHosts: readonly string[];
  /** Under the folder of copies. */
  home: readonly string[];
  /** npx and python prefer the code in their folder, and would run any workspace's with the team's secrets. */
  startsAtHome: boolean;
}

export interface Ending {
  succeeded: boolean;
  /** In words. */
  how: string;
}

export interface Surroundings {
  copy: PlacedCopy | undefined;
  withheld: Withheld;
  readOnly: boolean;
  /** The session whose memory limit it counts towards. */
  account?: string | undefined;
  /** In this person's private session it has a home folder for them alone, which begins as a copy of its usual one. */
  privateTo?: string | undefined;
  /** Where it sees the copy, if not where commands do. */
  view?: Pick<Place, 'workspace' | 'namespace'> | undefined;
  /** The session's saved files, if it may read them. */
  saved?: string;
  /** It runs the workspace's commands itself, so it needs its toolchains. */
  inEnvironment?: true;
}

const scriptFor = ({ command, args }: StdioConfig, cwd: string | undefined): string =>
  [...(cwd ? [`cd -- ${quoted(cwd)} || exit`] : []), `exec -- ${quoted(command, ...args)}`].join('\n');

function describe(exit: Exit): string {
  if (exit.kind !== 'exited') return (exit.kind === 'stopped' && exit.why) || 'It was stopped.';
  const hint =
    exit.code === NOT_FOUND ? " Its sandbox has only the system's programs under /usr, node, and MUSTER_MCP_DIR." : '';
  return `It exited with code ${exit.code}.${hint}`;
}

/** Runs guests, each with a network and a home folder that the session's commands cannot reach. */
export class Guests {
  private readonly empty: string;
  private readonly updates: UserFolderUpdates;

  /** `programs` is a folder in which the operator has installed them. */
  constructor(
    private readonly services: {
      confinement: Confinement;
      networks: Networks;
      copies: Copies;
      hooks: RunnerHooks;
    },
    private readonly dataDir: string,
    private readonly programs: string | undefined,
  ) {
    this.empty = emptyFolder(dataDir);
    this.updates = new UserFolderUpdates(services.confinement);
  }

  /** It never rejects. */
  run(guest: Guest, surroundings: Surroundings, pipes: Pipes): Promise<Ending> {
    return this.start(guest, surroundings, pipes).catch((error) => ({ succeeded: false, how: messageOf(error) }));
  }

  /** A copy's folder, as a guest sees it. A guest without a copy has an empty one. */
  async workspaceOf(copy: PlacedCopy | undefined): Promise<string> {
    const { confinement, copies } = this.services;
    return confinement.rootOf(copy ? (await copies.open(copy)).place : { workspace: this.empty });
  }

  removeHomes(under: Guest['home']): Promise<void> {
    return fs.rm(join(this.dataDir, 'copies', ...under), { recursive: true, force: true, maxRetries: 3 });
  }

  private async start(guest: Guest, surroundings: Surroundings, pipes: Pipes): Promise<Ending> {
    const { confinement, networks, copies, hooks } = this.services;
    const { copy: placed, withheld, readOnly, saved, privateTo } = surroundings;
    const copy = placed && (await copies.open(placed));
    using _held = copy?.hold();
    const usualHome = join(this.dataDir, 'copies', ...guest.home);
    const home = privateTo ? `${usualHome}-${privateTo}` : usualHome;
    const place: Place = {
      workspace: this.empty,
      sharedWithHost: false,
      ...copy?.place,
      ...surroundings.view,
      home,
      saved,
      blocked: copy && (await findBlocked(copy.files, withheld.blocked)),
      frozen: copy && [
        ...(await findBlocked(copy.files, withheld.frozen)).map(({ path }) => path),
        ...copy.unkeptBut([]),
      ],
    };
    if (privateTo) await this.updates.update({ path: home, from: usualHome }, place);
    await fs.mkdir(home, { recursive: true, mode: 0o700 });
    const owner = ownerOf(place.workspace);
    // Folder workspaces have owners of their own, and an agent's home goes from one to the next.
    if (owner && (await fs.stat(home)).uid !== owner.uid)
      await promisify(execFile)('chown', ['-hRP', `${owner.uid}:${owner.gid}`, home]);

    const workspace = confinement.rootOf(place);
    const seen = workspace === WORKSPACE ? { home: HOME, programs: PROGRAMS_AT } : { home, programs: this.programs };
    const filled = filledIn(guest.config, { ...guest.variables, ...placesOf({ workspace, ...seen }) });
    const script = scriptFor(filled, filled.cwd ?? (guest.startsAtHome ? seen.home : undefined));
    const mounts = this.programs ? [{ host: this.programs, at: PROGRAMS_AT, variable: 'MCP_DIR' }] : [];
    // The workspace's own variables and folders stay out, since they could make it run code that reads a person's sign-in.
    const tools =
      placed && surroundings.inEnvironment
        ? await hooks.commandEnvironment({ ...placed.settings, variables: {}, searchPath: [] }, place)
        : undefined;
    const variables = { ...tools?.variables, ...filled.env };

    const network = `${guest.name} ${randomUUID()}`;
    const tooLarge = new AbortController();
    const allowedHosts = [...guest.allowedHosts, ...(placed ? allowedHostsOf(placed.settings) : [])];
    const refused = new Set<string>();
    const onVisit = ({ problem }: Visit): void => {
      if (problem && refused.size < REFUSALS_SHOWN) refused.add(problem);
    };
    using joined = allowedHosts.length
      ? await networks.join(network, { allowedHosts, lasts: false, onVisit })
      : undefined;
    using disk = await copy?.disk.watch(() => tooLarge.abort(`It was stopped. ${copy.disk.overLimit}`));
    const exit = await confinement.run(
      {
        script,
        mounts: [...mounts, ...(tools?.mounts ?? [])],
        variables,
        env: joined?.env,
        ...(readOnly && { readOnly }),
      },
      { ...place, loopback: joined?.loopback, maxFileBytes: disk?.maxFileBytes },
      {
        ...pipes,
        account: surroundings.account,
        signal: AbortSignal.any([pipes.signal, tooLarge.signal]),
        timeoutMs: LIFETIME_MS,
      },
    );
    return {
      succeeded: exit.kind === 'exited' && exit.code === 0,
      how: [describe(exit), ...refused].join(' '),
    };
  }
}
