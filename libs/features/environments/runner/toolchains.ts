import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, Refusal, stderrOf, Toolchain } from '@muster/contracts';
import { Proxies } from '@muster/outbound';
import { checkFolder, exists, lock, readTextOrEmpty, removeFolder, writeAtomically } from '@muster/runner-kit';
import { isInSystem, type Mount } from '@muster/sandbox';
import { ENVIRONMENT_LIMITS, type NewToolchain } from '../contract/values.ts';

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

/** What admins have made available. It is kept beside the working copies, where every runner finds it. */
export class Toolchains {
  private readonly folder: string;

  constructor(
    private readonly dataDir: string,
    private readonly isSandboxed: boolean,
  ) {
    this.folder = join(dataDir, 'copies', 'toolchains');
  }

  async list(): Promise<Toolchain[]> {
    const files = (await fs.readdir(this.folder).catch(() => [])).filter((file) => file.endsWith('.json')).sort();
    return (await Promise.all(files.map((file) => this.find(basename(file, '.json'))))).flatMap((one) => one ?? []);
  }

  async add(wanted: NewToolchain): Promise<Toolchain> {
    const name = 'name' in wanted ? wanted.name : [wanted.install, wanted.version].filter(Boolean).join('-');
    const path =
      'path' in wanted
        ? await this.checked(wanted.path)
        : this.isSandboxed
          ? `${INSTALLED_AT}/${name}`
          : this.prefixOf(name);
    const known = await this.find(name);
    if (known && known.path !== path)
      throw new Refusal('conflict', `There is another toolchain named ${name}, at ${known.path}.`);
    if (known && known.status !== 'failed') return known;
    if (!known && (await this.list()).length >= ENVIRONMENT_LIMITS.toolchains)
      throw new Refusal('invalid_request', `A team has ${ENVIRONMENT_LIMITS.toolchains} toolchains at most.`);
    if ('path' in wanted) return this.save({ name, path, origin: 'folder', status: 'ready', problem: null });

    const toolchain = await this.save({ name, path, origin: 'conda-forge', status: 'installing', problem: null });
    const [main, ...others] = PACKAGES[wanted.install];
    // A failure is saved in the toolchain's record. If even that fails, the record goes stale and counts as failed.
    this.install(toolchain, [[main, wanted.version].filter(Boolean).join('='), ...others]).catch(() => {});
    return toolchain;
  }

  async remove(name: string): Promise<void> {
    const known = await this.find(name);
    if (!known) throw new Refusal('not_found', 'There is no such toolchain.');
    if (known.status === 'installing')
      throw new Refusal('conflict', `${name} is being installed. Remove it afterwards.`);
    await fs.rm(this.recordOf(name));
    await removeFolder(this.prefixOf(name));
  }

  async provide(names: readonly string[]): Promise<Provided> {
    const provided: Provided = { mounts: [], folders: [], problems: [] };
    for (const name of names) {
      const found = await this.find(name);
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
  private async find(name: string): Promise<Toolchain | undefined> {
    const text = await readTextOrEmpty(this.recordOf(name));
    if (!text) return undefined;
    const toolchain = Toolchain.parse(JSON.parse(text));
    const failed = (problem: string): Toolchain => ({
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

  private async save(toolchain: Toolchain): Promise<Toolchain> {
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

  private async install(toolchain: Toolchain, packages: string[]): Promise<void> {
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
