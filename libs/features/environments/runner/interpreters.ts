import type { Environment } from '@muster/contracts';
import { emptyFolder } from '@muster/runner-kit';
import type { Place } from '@muster/sandbox';
import type { Interpreters } from '../contract/values.ts';
import type { Environments } from './environments.ts';

const NAMES = 'python3 python pip uv node npm go cargo java ruby php gcc clang make git';
const TIMEOUT_MS = 20_000;
const MOST_CHARS = 50_000;

const SCRIPT = `for name in ${NAMES}; do
  path=$(command -v $name) || continue
  case $name in go) ask=version;; *) ask=--version;; esac
  { said=$(timeout 10 "$path" $ask 2>&1); code=$?; printf '%s\\t%s\\t%s\\t%s\\n' $name "$path" $code "\${said%%$'\\n'*}"; } &
done; wait`;

/** That a program is on PATH does not say that it runs: its libraries may be outside the sandbox. */
export async function findInterpreters(environments: Environments, environment: Environment): Promise<Interpreters> {
  const { confinement } = environments;
  const empty = emptyFolder(environments.dataDir);
  const place: Place = { workspace: empty, home: empty, homeIsReadOnly: true, sharedWithHost: false };
  const { problems, ...equipped } = await environments.equip(environment, place);
  let said = '';
  const onOutput = (bytes: Buffer): void => {
    said = (said + bytes.toString()).slice(0, MOST_CHARS);
  };
  await confinement.run({ script: SCRIPT, readOnly: true, ...equipped }, place, {
    timeoutMs: TIMEOUT_MS,
    signal: new AbortController().signal,
    onOutput,
  });
  const lines = said
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\t'));
  const found = NAMES.split(' ').flatMap((name) => {
    const [, path, code, version = ''] = lines.find(([first]) => first === name) ?? [];
    return path ? { name, path, runs: code === '0', version: version.slice(0, 200) } : [];
  });
  return { found, problems: [...problems, ...lines.flatMap(([first = '', path]) => (path ? [] : first))] };
}
