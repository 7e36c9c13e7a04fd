import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const BATCH = 32;

export interface Pipe {
  readFd: number;
  writeFd: number;
}

const spare: Pipe[] = [];
let refilling: Promise<void> | undefined;

async function refill(): Promise<void> {
  const folder = await fs.promises.mkdtemp(join(tmpdir(), 'muster-pipes-'));
  try {
    const paths = Array.from({ length: BATCH }, (_, index) => join(folder, String(index)));
    await promisify(execFile)('mkfifo', ['-m', '666', ...paths]);
    for (const path of paths) {
      const readFd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
      try {
        spare.push({ readFd, writeFd: fs.openSync(path, fs.constants.O_WRONLY) });
      } catch (error) {
        fs.closeSync(readFd);
        throw error;
      }
    }
  } finally {
    await fs.promises.rm(folder, { recursive: true });
  }
}

/** A real pipe. Node's own are sockets, on which a command's `> /dev/stderr` fails. */
export async function takePipe(): Promise<Pipe> {
  for (;;) {
    const pipe = spare.pop();
    if (pipe) return pipe;
    refilling ??= refill().finally(() => {
      refilling = undefined;
    });
    await refilling;
  }
}
