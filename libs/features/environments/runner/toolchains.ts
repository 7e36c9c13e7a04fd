import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, messageOf, Refusal, stderrOf, Toolchain } from '@muster/contracts';
import { Proxies } from '@muster/outbound';
import { checkFolder, exists, lock, readTextOrEmpty, removeFolder, writeAtomically } from '@muster/runner-kit';
import { isInSystem, type Mount } from '@muster/sandbox';
import pLimit from 'p-limit';
import { z } from 'zod';
import { ENVIRONMENT_LIMITS, type NewToolchain } from '../contract/values.ts';
import type { TeamToolchain, TeamToolchains } from './team-toolchains.ts';

const INSTALLED_AT = '/opt/muster/toolchains';
const PACKAGES = { python: ['python', 'pip'], node: ['nodejs'] };
const TAKEN = /^\/(workspace|session|proc|dev|sys|etc|home\/agent|opt\/muster)(\/|$)|^\/(home|opt|tmp|root|var|run)?$/;
const BEAT_MS = 5000;
const NO_MICROMAMBA = 'micromamba is not on the PATH of the tool-runner. Install it, or offer a folder instead.';

export interface Provided {
  mounts: Mount[];
  /** For PATH. */
  folders: string[];
  problems: string[];
}

/** A record without a stamp is from when all runners shared one disk. */
const Held = z.object({ ...Toolchain.shape, stamp: z.string().optional() });
type Held = z.infer<typeof Held>;

const shown = ({ stamp: _, ...toolchain }: Held): Toolchain => toolchain;

function packagesOf(name: string): string[] {
  const [program, version] = name.split('-');
  const [main, ...others] = program === 'python' ? PACKAGES.python : PACKAGES.node;
  return [[main, version].filter(Boolean).join('='), ...others];
}

/** What admins have made available, as this runner's disk has it. Each runner installs the team's toolchains for itself. */
export class Toolchains {
  private readonly folder: string;
  private readonly oneAtATime = pLimit(1);
  /** The installations that follow another runner's. */
  private readonly catchingUp = new Map<string, Promise<void>>();

  constructor(
    private readonly dataDir: string,
    private readonly isSandboxed: boolean,
    private readonly team: TeamToolchains,
  ) {
    this.folder = join(dataDir, 'copies', 'toolchains');
  }

  async list(): Promise<Toolchain[]> {
    await this.sync();
    return (await this.held()).map(shown);
  }

  add(wanted: NewToolchain): Promise<Toolchain> {
    return this.whenInSync(async () => {
      const name = 'name' in wanted ? wanted.name : [wanted.install, wanted.version].filter(Boolean).join('-');
      const path = 'path' in wanted ? await this.checked(wanted.path) : this.installedAt(name);
      const known = await this.find(name);
      if (known && known.path !== path)
        throw new Refusal('conflict', `There is another toolchain named ${name}, at ${known.path}.`);
      if (known && known.status !== 'failed') return shown(known);
      if (!known && (await this.held()).length >= ENVIRONMENT_LIMITS.toolchains)
        throw new Refusal('invalid_request', `A team has ${ENVIRONMENT_LIMITS.toolchains} toolchains at most.`);
      const added: TeamToolchain = {
        name,
        path,
        origin: 'path' in wanted ? 'folder' : 'conda-forge',
        stamp: randomUUID(),
      };
      await this.team.put(added);
      return shown((await this.obtain(added)).held);
    });
  }

  remove(name: string): Promise<void> {
    return this.whenInSync(async () => {
      const known = await this.find(name);
      if (!known) throw new Refusal('not_found', 'There is no such toolchain.');
      if (known.status === 'installing')
        throw new Refusal('conflict', `${name} is being installed. Remove it afterwards.`);
      await this.team.remove(name);
      await this.drop(name);
    });
  }

  /** Takes up what has been added or removed through other runners. */
  sync(): Promise<void> {
    return this.whenInSync(async () => {});
  }

  async provide(names: readonly string[]): Promise<Provided> {
    const provided: Provided = { mounts: [], folders: [], problems: [] };
    for (const name of names) {
      const found = await this.findOrAwait(name);
      if (found?.status !== 'ready') {
        provided.problems.push(
          `The toolchain ${name} cannot be used. ${found ? (found.problem ?? 'It is being installed.') : 'It has been removed.'}`,
        );
        continue;
      }
      if (!isInSystem(found.path)) provided.mounts.push({ host: this.hostOf(found), at: found.path });
      provided.folders.push(join(found.path, 'bin'));
    }
    return provided;
  }

  private whenInSync<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.oneAtATime(async () => {
      // Read first, since another runner on this disk tells the team before it writes a record.
      const held = new Map((await this.held()).map((one) => [one.name, one]));
      for (const old of held.values().filter(({ stamp }) => !stamp)) held.set(old.name, await this.share(old));
      for (const wanted of await this.team.list()) {
        const own = held.get(wanted.name);
        held.delete(wanted.name);
        if (own?.stamp === wanted.stamp || own?.status === 'installing') continue;
        // Commands may be running in it.
        if (own?.status === 'ready' && own.path === wanted.path) await this.save({ ...own, stamp: wanted.stamp });
        else this.catchingUp.set(wanted.name, (await this.obtain(wanted)).installing);
      }
      for (const { name, status } of held.values()) if (status !== 'installing') await this.drop(name);
      return work();
    });
  }

  private async share(old: Held): Promise<Held> {
    const stamped = { ...old, stamp: 'first' };
    await this.team.put(stamped);
    return this.save(stamped);
  }

  /** A new runner's first commands wait for a toolchain that works everywhere else. */
  private async findOrAwait(name: string): Promise<Held | undefined> {
    const found = await this.find(name);
    if (found?.status === 'ready') return found;
    if (!found) await this.sync();
    await this.catchingUp.get(name);
    return this.find(name);
  }

  private async obtain(wanted: TeamToolchain): Promise<{ held: Held; installing: Promise<void> }> {
    if (wanted.origin === 'folder') {
      const problem = await this.checked(wanted.path).then(
        (real) => (real === wanted.path ? null : `${wanted.path} is a link on this tool-runner's host.`),
        messageOf,
      );
      const held = await this.save({ ...wanted, status: problem ? 'failed' : 'ready', problem });
      return { held, installing: Promise.resolve() };
    }
    const held = await this.save({
      ...wanted,
      path: this.installedAt(wanted.name),
      status: 'installing',
      problem: null,
    });
    // A failure is saved in the toolchain's record. If even that fails, the record goes stale and counts as failed.
    return { held, installing: this.install(held, packagesOf(held.name)).catch(() => {}) };
  }

  private async drop(name: string): Promise<void> {
    await fs.rm(this.recordOf(name), { force: true });
    await removeFolder(this.prefixOf(name));
  }

  private async held(): Promise<Held[]> {
    const files = (await fs.readdir(this.folder).catch(() => [])).filter((file) => file.endsWith('.json')).sort();
    return (await Promise.all(files.map((file) => this.find(basename(file, '.json'))))).flatMap((one) => one ?? []);
  }

  private installedAt(name: string): string {
    return this.isSandboxed ? `${INSTALLED_AT}/${name}` : this.prefixOf(name);
  }

  private recordOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }

  private prefixOf(name: string): string {
    return join(this.folder, 'installed', name);
  }

  private hostOf({ name, path, origin }: Toolchain): string {
    return origin === 'folder' ? path : this.prefixOf(name);
  }

  /** Its record alone may be out of date: an installer can die with its runner, and a backup has no programs. */
  private async find(name: string): Promise<Held | undefined> {
    const text = await readTextOrEmpty(this.recordOf(name));
    if (!text) return undefined;
    const toolchain = Held.parse(JSON.parse(text));
    const failed = (problem: string): Held => ({
      ...toolchain,
      status: 'failed',
      problem: `${problem} An admin can add it again.`,
    });
    if (toolchain.status === 'installing' && Date.now() - (await fs.stat(this.recordOf(name))).mtimeMs > 6 * BEAT_MS)
      return failed('Its runner stopped during the installation.');
    return toolchain.status === 'ready' && !(await exists(this.hostOf(toolchain)))
      ? failed('Its folder is gone.')
      : toolchain;
  }

  private async save(toolchain: Held): Promise<Held> {
    await fs.mkdir(join(this.folder, 'installed'), { recursive: true });
    await writeAtomically(this.recordOf(toolchain.name), JSON.stringify(toolchain));
    return toolchain;
  }

  /** It keeps its path in the sandbox, since scripts in it name that. */
  private async checked(path: string): Promise<string> {
    const real = await checkFolder(path, this.dataDir, 'path');
    const refusal = (why: string): Refusal => new Refusal('invalid_request', `path: ${path} ${why}`);
    if (TAKEN.test(real)) throw refusal('is too wide, or is a place that the sandbox needs for itself.');
    if (!(await exists(join(real, 'bin'))))
      throw refusal(`has no folder named bin.${basename(real) === 'bin' ? ` Give ${dirname(real)}.` : ''}`);
    return real;
  }

  private async install(toolchain: Held, packages: string[]): Promise<void> {
    const prefix = this.prefixOf(toolchain.name);
    const beat = setInterval(
      // The record may have been removed meanwhile, and the next beat tries again.
      () => fs.utimes(this.recordOf(toolchain.name), new Date(), new Date()).catch(() => {}),
      BEAT_MS,
    );
    const args = ['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge', '--prefix', prefix];
    const proxies = new Proxies();
    const options = {
      env: { ...process.env, ...proxies.variables(), MAMBA_ROOT_PREFIX: join(this.folder, 'installed', '.downloads') },
      timeout: ENVIRONMENT_LIMITS.installSeconds * 1000,
      maxBuffer: 2 ** 26,
    };
    try {
      using _ = await lock(join(this.folder, 'installed', '.lock'));
      await removeFolder(prefix);
      await promisify(execFile)('micromamba', [...args, '--relocate-prefix', toolchain.path, ...packages], options);
      await this.save({ ...toolchain, status: 'ready' });
    } catch (error) {
      const said = proxies.withoutPasswords(stderrOf(error)).slice(-500);
      const problem = codeOf(error) === 'ENOENT' ? NO_MICROMAMBA : `micromamba failed: ${said || 'it took too long'}`;
      await this.save({ ...toolchain, status: 'failed', problem });
    } finally {
      clearInterval(beat);
    }
  }
}
