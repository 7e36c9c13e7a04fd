import fs from 'node:fs';
import { codeOf } from '@muster/contracts';

/** A process id is used again, above all after a reboot, so where Linux tells its start time that is part of it. */
function identityOf(pid: number): string | undefined {
  try {
    const [state, ...fields] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
    return state === 'Z' ? undefined : `${pid}:${fields[18]}`;
  } catch {
    try {
      return process.kill(pid, 0) && String(pid);
    } catch (error) {
      return codeOf(error) === 'EPERM' ? String(pid) : undefined;
    }
  }
}

/** Takes a lock that lasts as long as this process, or says which process holds it. */
export function tryLock(path: string): { release(): void } | { heldBy: number } {
  for (;;) {
    try {
      // A link is made together with its content, which a file is not.
      fs.symlinkSync(identityOf(process.pid) ?? '', path);
      return { release: () => fs.rmSync(path, { force: true }) };
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    try {
      const holder = fs.readlinkSync(path);
      const heldBy = Number.parseInt(holder, 10);
      if (identityOf(heldBy) === holder) return { heldBy };
      fs.unlinkSync(path);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
}
