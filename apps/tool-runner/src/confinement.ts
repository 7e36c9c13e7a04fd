import { Refusal } from '@muster/contracts';
import { type Command, closeInheritedDescriptors, type Exit, type Place, Sandbox, type Watch } from '@muster/sandbox';
import type { Logger } from '@muster/service-kit';
import { rgPath } from '@vscode/ripgrep';

export interface Confinement {
  run(command: Command, place: Place, watch: Watch): Promise<Exit>;
}

// With Muster's own Node at the end of PATH, a host that has none in /usr can still run JavaScript.
const PROGRAMS = { node: process.execPath, rg: rgPath };

/** Probes the sandbox. `bubblewrap` is null only if the operator has switched it off. */
export async function confine(bubblewrap: string | null, dataDir: string, logger: Logger): Promise<Confinement> {
  closeInheritedDescriptors();
  const sandbox = new Sandbox({ bubblewrap, dataDir, programs: PROGRAMS });
  if (!bubblewrap) {
    logger.warn('MUSTER_SANDBOX=none: commands run unconfined, and can reach all that this user can');
    return sandbox;
  }
  const problem = await sandbox.probe();
  if (!problem) return sandbox;
  logger.error(problem);

  // Where no command can run, none can swap a link under a search, so searches are safe outside.
  const outside = new Sandbox({ bubblewrap: null, dataDir, programs: PROGRAMS });
  return {
    async run(command, place, watch) {
      if ('script' in command) throw new Refusal('unavailable', `The command was not run. ${problem}`);
      return outside.run(command, place, watch);
    },
  };
}
