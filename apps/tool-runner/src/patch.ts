import { PassThrough, type Readable } from 'node:stream';
import { LIMITS, quoted, Refusal } from '@muster/contracts';
import type { Stream } from '@muster/sandbox';
import type { Shell } from '@muster/tools';

const TIMEOUT_MS = 2 * 60_000;

/** With an index and objects of its own, so that the repository stays as it is. */
const script = (base: string, without: readonly string[]): string => `set -e
  scratch=$(mktemp -d); trap 'rm -rf "$scratch"' EXIT
  export GIT_INDEX_FILE=$scratch/index GIT_OBJECT_DIRECTORY=$scratch GIT_ALTERNATE_OBJECT_DIRECTORIES=$PWD/.git/objects
  [ ! -e .git/index ] || cp -p .git/index "$GIT_INDEX_FILE"
  git -c core.fsmonitor=false -c core.splitIndex=false add --all -- . ':(exclude,glob)**/node_modules/**' ${quoted(...without.map((path) => `:(exclude,literal)${path}`))}
  git diff-index --cached --patch --binary --find-renames ${base ? quoted(base) : '"$(git hash-object -t tree /dev/null)"'} --`;

/** All that differs between a clone's files and the commit that it began at, committed or not. */
export function patchOfClone(shell: Shell, base: string, without: readonly string[] = []): Readable {
  const patch = new PassThrough();
  let [size, said] = [0, ''];
  const onOutput = (bytes: Buffer, stream: Stream): void => {
    if (stream === 'stderr') said = (said + bytes.toString()).slice(-500);
    else size += bytes.length;
    if (size > LIMITS.fileBytes)
      patch.destroy(new Refusal('too_large', `The patch has more than ${LIMITS.fileBytes} bytes.`));
    else if (stream === 'stdout') patch.write(bytes);
  };
  shell.run({ script: script(base, without), readOnly: true }, { timeoutMs: TIMEOUT_MS, onOutput }).then(
    (exit) =>
      exit.kind === 'exited' && exit.code === 0
        ? patch.end()
        : patch.destroy(new Refusal('conflict', `git could not make the patch: ${said.trim() || exit.kind}`)),
    (error) => patch.destroy(error),
  );
  return patch;
}
