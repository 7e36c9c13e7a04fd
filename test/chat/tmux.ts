import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { quoted } from '@muster/api';
import { onPath } from '@muster/installer';
import { fromCondaForge, until } from '@muster/testkit';

const run = promisify(execFile);
export const MUSTER = [process.execPath, fileURLToPath(new URL('../../apps/cli/dist/main.js', import.meta.url))];

/** The `program`, or the `obstacle` to having it. */
export async function findTmux() {
  if (onPath('tmux')) return { program: onPath('tmux') };
  const { bin, obstacle } = await fromCondaForge('tmux', ['tmux']);
  return { program: bin && join(bin, 'tmux'), obstacle };
}

/** A shell in a tmux server of its own, with nothing of the machine's environment. */
export class Terminal {
  folder = fs.mkdtempSync(join(tmpdir(), 'muster-tmux-'));

  constructor(program, env) {
    this.program = program;
    this.env = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: this.folder, PS1: '$ ', ...env };
  }

  async tmux(...args) {
    const options = ['-u', '-f', '/dev/null', '-S', join(this.folder, 'socket')];
    return (await run(this.program, [...options, ...args], { env: this.env, maxBuffer: 2 ** 26 })).stdout;
  }

  async open(cwd, columns = 100, rows = 40) {
    await this.tmux('new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, '-c', cwd, 'sh', '-i');
    await this.tmux('pipe-pane', `cat > ${quoted(join(this.folder, 'written'))}`);
    return this;
  }

  /** Every byte that was sent to the terminal. */
  written() {
    return fs.readFileSync(join(this.folder, 'written'), 'utf8');
  }

  muster(...args) {
    return this.enter(`clear; ${quoted(...MUSTER, ...args)}; echo "exit $?"`);
  }

  type(text) {
    return this.tmux('send-keys', '-l', '--', text);
  }

  press(...keys) {
    return this.tmux('send-keys', ...keys);
  }

  async enter(text) {
    await this.type(text);
    await this.press('Enter');
  }

  async paste(text) {
    await this.tmux('set-buffer', '--', text);
    await this.tmux('paste-buffer', '-p');
  }

  screen(...options) {
    return this.tmux('capture-pane', '-p', '-J', '-S', '-', ...options);
  }

  /** Waits until the screen has a text or matches a pattern, and returns the screen. */
  async shows(wanted) {
    let screen = '';
    const isShown = async () => {
      screen = await this.screen();
      return wanted.test?.(screen) ?? screen.includes(wanted);
    };
    await until(wanted, isShown).catch((error) => {
      throw new Error(`${error.message} The screen:\n${screen}`);
    });
    return screen;
  }

  async close() {
    await this.tmux('kill-server').catch(() => {});
    // A chat that is ending may still write its history.
    await fs.promises.rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
