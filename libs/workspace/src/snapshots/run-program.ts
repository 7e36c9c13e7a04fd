import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';

const SAID_CHARS = 2000;

export type Bytes = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** None of the host's git settings, and names compared as bytes. */
const ENVIRONMENT = {
  PATH: process.env.PATH,
  TMPDIR: process.env.TMPDIR,
  HOME: '/nonexistent',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
  // glibc would otherwise give zlib's memory back to the kernel after each object, which triples the time.
  MALLOC_TOP_PAD_: String(2 ** 21),
};

/** What a program prints, as it is read. It throws if the program or its input fails. */
export async function* streamOutput(
  program: string,
  args: readonly string[],
  input: Bytes = [],
): AsyncGenerator<Buffer> {
  const child = spawn(program, args, { cwd: '/', env: ENVIRONMENT });
  await once(child, 'spawn');
  let said = '';
  child.stderr.on('data', (bytes: Buffer) => {
    said = (said + bytes.toString()).slice(0, SAID_CHARS);
  });
  const ends = Promise.allSettled([once(child, 'close'), pipeline(input, child.stdin)]);
  try {
    yield* child.stdout;
    const [exit, fed] = await ends;
    if (exit.status === 'rejected') throw exit.reason;
    // A program that has ended takes no more input, and its own words say more than that.
    const isOwnFault = fed.status === 'rejected' && !/^(EPIPE|ERR_STREAM)/.test(fed.reason?.code);
    if (isOwnFault) throw fed.reason;
    if (exit.value[0] === 0) return;
    const code = /No space left|quota exceeded|Out of diskspace/i.test(said) ? 'ENOSPC' : undefined;
    throw Object.assign(new Error(`${program} failed: ${said.trim() || exit.value.join(' ')}`), { code });
  } finally {
    child.kill();
  }
}

export async function readOutput(output: AsyncIterable<Buffer>): Promise<string> {
  return Buffer.concat(await Array.fromAsync(output)).toString('latin1');
}

/** The NUL-ended fields of an output, in batches as they come. */
export async function* fieldsOf(output: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let rest = '';
  for await (const bytes of output) {
    const fields = (rest + bytes.toString('latin1')).split('\0');
    rest = fields.pop() ?? '';
    yield fields;
  }
}

export const linesOf = (lines: Iterable<string>): Bytes => [Buffer.from(`${[...lines].join('\n')}\n`, 'latin1')];
