import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quoted } from '@muster/contracts';

const REPORT_BYTES = 4096;

// The script arrives on descriptor 3: an argument may not exceed 128 KiB, and the host's `ps` would show it.
// Its variables come before it, and apart, so that no syntax error quotes them.
const READ = 'IFS= read -r -d "" MUSTER_SET <&3; IFS= read -r -d "" MUSTER_SCRIPT <&3';
const RUN = 'eval "$MUSTER_SET"; unset MUSTER_SET; eval "unset MUSTER_SCRIPT; $MUSTER_SCRIPT"';
const LIST_OTHERS =
  'for p in /proc/[0-9]*; do case $p in /proc/1|/proc/$$) ;; *) read -r name <$p/comm && echo "$name" >&3;; esac; done';

const bash = (...lines: string[]): string[] => ['bash', '-c', lines.join('; '), 'bash'];

export const PLAIN_SHELL = bash(READ, 'read -r _ <&4 || exit', 'exec 3<&- 4<&-', RUN);

/** In a PID namespace, it outlives the script and then writes the names of all other processes after it. */
export const REPORTING_SHELL = bash(
  READ,
  'exec 4>&2 2>/dev/null',
  `(exec 2>&4 3<&- 4>&-; ${RUN})`,
  'code=$?',
  LIST_OTHERS,
  'exit $code',
);

function openTempFileIn(folder: string, bytes: Buffer): number {
  const path = join(folder, randomUUID());
  const fd = fs.openSync(path, 'wx+', 0o600);
  try {
    fs.unlinkSync(path);
    // A write stops short where the disk's room ends, and half a script must never run.
    for (let at = 0; at < bytes.length; ) at += fs.writeSync(fd, bytes, at, bytes.length - at, at);
    return fd;
  } catch (error) {
    fs.closeSync(fd);
    throw error;
  }
}

export function openTempFile(folder: string, bytes: Buffer): number {
  try {
    return openTempFileIn(folder, bytes);
  } catch {
    // The disk may be full, and this the command that makes room.
    return openTempFileIn(tmpdir(), bytes);
  }
}

/** A script in an open file that has no name. */
export class ScriptFile implements Disposable {
  readonly fd: number;
  private readonly size: number;

  constructor(folder: string, script: string, variables: Record<string, string> = {}) {
    const exports = Object.entries(variables).map(
      ([name, value]) => `export ${quoted(name)}=${quoted(value)}${name === 'PATH' ? ':"$PATH"' : ''}`,
    );
    const bytes = Buffer.from(`${exports.join('\n')}\0${script}`);
    this.size = bytes.length;
    this.fd = openTempFile(folder, bytes);
  }

  leftRunning(): string[] {
    const report = Buffer.alloc(REPORT_BYTES);
    const length = fs.readSync(this.fd, report, { position: this.size });
    return report.toString('utf8', 0, length).split('\n').slice(0, -1);
  }

  [Symbol.dispose](): void {
    fs.closeSync(this.fd);
  }
}
