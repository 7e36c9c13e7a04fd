import { isShortage, Refusal } from '@muster/contracts';
import { type Command, closeInheritedDescriptors, Sandbox, superviseChildren, withinNamespace } from '@muster/sandbox';
import { gauge, type Logger, token } from '@muster/service-kit';
import type { GitGuards } from '@muster/workspace';
import { PROGRAMS } from '../binaries.ts';
import { limited } from '../limits/limited.ts';
import type { Limits } from '../limits/messages.ts';
import { withHostGit } from './with-host-git.ts';

/** The timeout of a process that runs until it is stopped: the longest that a timer takes. */
export const LIFETIME_MS = 2 ** 31 - 1;
/** The timeout of Muster's own commands that copy or remove many files. */
export const SLOW_MS = 10 * 60_000;

export const CONFINEMENT = token<Confinement>('Confinement');

export interface Confinement
  extends Pick<Sandbox, 'run' | 'rootOf' | 'fileWith' | 'openLoopback' | 'openMountNamespace'> {
  /** Refuses a command that cannot be run here. */
  check(command: Command): void;
}

const over = (sandbox: Sandbox, run: Sandbox['run'], check: Confinement['check']): Confinement => ({
  check,
  rootOf: (place) => sandbox.rootOf(place),
  fileWith: (text) => sandbox.fileWith(text),
  openLoopback: () => sandbox.openLoopback(),
  openMountNamespace: () => sandbox.openMountNamespace(),
  async run(command, place, watch) {
    check(command);
    return run(command, place, watch);
  },
});

/** Whatever can write to a folder of the host runs under that folder's guard. */
const guarded = (confinement: Confinement, guards: GitGuards): Confinement => ({
  ...confinement,
  run(command, place, watch) {
    if (!place.sharedWithHost || command.readOnly) return confinement.run(command, place, watch);
    return guards.during(withinNamespace(place.workspace), ({ frozen, signal }) =>
      confinement.run(
        command,
        { ...place, frozen: [...(place.frozen ?? []), ...frozen] },
        { ...watch, signal: AbortSignal.any([watch.signal, signal]) },
      ),
    );
  },
});

/** Probes the sandbox. `bubblewrap` is null only if the operator has switched it off. */
export async function confine(
  bubblewrap: string | null,
  dataDir: string,
  limits: Limits,
  guards: GitGuards,
  logger: Logger,
): Promise<Confinement> {
  closeInheritedDescriptors();
  superviseChildren();
  // Work that nobody waits for, such as a clean-up, may fail to start a program too. It is tried again in its time.
  process.on('unhandledRejection', (err) => {
    if (!isShortage(err instanceof Refusal ? err.cause : err)) throw err;
    logger.error({ err }, 'the runner is short of processes, open files or memory');
  });
  const sandbox = new Sandbox({ bubblewrap, dataDir, programs: PROGRAMS });
  if (!bubblewrap) logger.warn('MUSTER_SANDBOX=none: commands run unconfined, and can reach all that this user can');
  const problem = bubblewrap && (await sandbox.probe());
  gauge('muster_sandbox_broken', '1 if commands are refused because the sandbox does not work', () =>
    problem ? 1 : 0,
  );
  if (bubblewrap && !problem) {
    const why = await sandbox.probeOverlays();
    if (why) logger.warn({ why }, "overlays cannot be mounted here, so each session gets a copy of the setup's result");
  }
  if (!problem) {
    const working = over(sandbox, limited(sandbox, { ...limits, isSandboxed: bubblewrap !== null }, logger), () => {});
    return withHostGit(bubblewrap ? guarded(working, guards) : working);
  }
  logger.error(problem);

  // Where no command can run, none can swap a link under a search, so searches are safe outside.
  const outside = new Sandbox({ bubblewrap: null, dataDir, programs: PROGRAMS });
  return over(outside, limited(outside, { ...limits, isSandboxed: false }, logger), (command) => {
    if ('script' in command || command.program !== 'rg')
      throw new Refusal('unavailable', `The command was not run. ${problem}`);
  });
}
