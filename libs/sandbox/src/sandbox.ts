import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isRoot, ownerOf, UNPRIVILEGED } from './account.ts';
import { bubblewrapArguments, type Fixtures, HOME, OWN_ETC, type Place, PROGRAMS } from './bubblewrap.ts';
import { pinWorkspace, removeGitRedirect } from './pinned-mounts.ts';
import { type Exit, runProcess, type Watch } from './process.ts';
import { remedyFor } from './remedy.ts';

const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const ENVIRONMENT = { LANG: 'C.UTF-8', TERM: 'dumb', NO_COLOR: '1', PAGER: 'cat', GIT_TERMINAL_PROMPT: '0' };
// The script arrives on descriptor 3: an argument may not exceed 128 KiB, and the host's `ps` would show it.
const SHELL = [
  'bash',
  '-c',
  'IFS= read -r -d "" MUSTER_SCRIPT <&3; exec 3<&-; eval "unset MUSTER_SCRIPT; $MUSTER_SCRIPT"',
  'bash',
];

export interface SandboxOptions {
  /** bubblewrap's path, or null to run commands with no confinement at all. */
  bubblewrap: string | null;
  dataDir: string;
  programs: Fixtures['programs'];
}

export type Command = { script: string } | { program: string; args: string[] };

export class Sandbox {
  /** Not in /tmp, which many systems clean under a running program. */
  private readonly scratch: string;

  constructor(private readonly options: SandboxOptions) {
    const folder = join(options.dataDir, 'copies', 'sandbox');
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.scratch = fs.realpathSync(folder);
    for (const [name, text] of Object.entries(OWN_ETC)) {
      // Other runners' commands may be using it, so it is written only if it differs.
      const path = join(this.scratch, name);
      if (!fs.existsSync(path) || fs.readFileSync(path, 'utf8') !== text) fs.writeFileSync(path, text);
      fs.chmodSync(path, 0o644);
    }
  }

  /** Runs a bash script, or one of the sandbox's own programs. Whatever it leaves running ends with it. */
  async run(command: Command, place: Place, watch: Watch): Promise<Exit> {
    const { bubblewrap, programs } = this.options;
    const pinned = bubblewrap ? pinWorkspace(place.workspace, place.sharedWithHost) : [];
    const script = this.openScript('script' in command ? command.script : '');
    const fds = [script, ...pinned.map((mount) => mount.fd)];
    const argvWith = (pathOf: (name: string) => string): string[] =>
      'script' in command ? SHELL : [pathOf(command.program), ...command.args];
    try {
      if (bubblewrap) {
        const argv = argvWith((name) => `${PROGRAMS}/${name}`);
        const args = bubblewrapArguments(argv, place, { scratch: this.scratch, programs }, pinned);
        const env = { ...ENVIRONMENT, HOME, USER: 'agent', PATH: `${SYSTEM_PATH}:${PROGRAMS}` };
        return await runProcess({ program: bubblewrap, args, cwd: '/', env, fds }, watch);
      }
      const [program = '', ...args] = argvWith((name) => programs[name] ?? name);
      const PATH = [process.env.PATH ?? SYSTEM_PATH, ...Object.values(programs).map((path) => dirname(path))].join(':');
      const env = { ...ENVIRONMENT, HOME: place.home, PATH };
      const account = 'script' in command ? ownerOf(place.workspace) : undefined;
      return await runProcess({ program, args, cwd: place.workspace, env, fds, ...account }, watch);
    } finally {
      removeGitRedirect(pinned);
      for (const fd of fds) fs.closeSync(fd);
    }
  }

  /** Tries a command. Null if it ran; else what went wrong, and the remedy. */
  async probe(): Promise<string | null> {
    const folder = join(this.scratch, 'probe');
    fs.mkdirSync(folder, { recursive: true });
    if (isRoot) fs.chownSync(folder, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
    const place = { workspace: folder, home: folder, sharedWithHost: false };
    let said = '';
    const onOutput = (bytes: Buffer): void => {
      said += bytes.toString();
    };
    try {
      const exit = await this.run({ script: 'true' }, place, {
        timeoutMs: 20_000,
        signal: new AbortController().signal,
        onOutput,
      });
      return exit.kind === 'exited' && exit.code === 0 ? null : remedyFor(said.trim() || exit.kind);
    } catch (error) {
      return remedyFor(String(error));
    }
  }

  private openScript(script: string): number {
    const path = join(this.scratch, randomUUID());
    fs.writeFileSync(path, script, { mode: 0o600 });
    const fd = fs.openSync(path, 'r');
    fs.unlinkSync(path);
    return fd;
  }
}
