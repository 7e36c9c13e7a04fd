import { execFileSync } from 'node:child_process';
import { randomUUID, randomUUIDv7 } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Refusal, USUAL_WORKSPACE } from '@muster/contracts';
import { Sandbox } from '@muster/sandbox';
import { Masker } from '@muster/secrets';
import { CopyFiles, factsOf, HiddenPaths, History, SavedFiles, Scanner, Tracker } from '@muster/workspace';
import { rgPath } from '@vscode/ripgrep';
import { loadHandler, perform, SeenFiles } from '../src/index.ts';

const made = [];
afterAll(() => {
  for (const folder of made) fs.rmSync(folder, { recursive: true, maxRetries: 5 });
});

/** As a runner would open it, with what is stored in `outer`. */
export function trackerOf(files, outer, limits) {
  const history = new History(join(outer, 'snapshots'));
  const scanner = new Scanner({
    root: files.root,
    store: history.store,
    limits: { maxFileBytes: 2 ** 30, maxBytes: 2 ** 33, maxPaths: 500_000, ...limits },
    stateFile: history.stateFile,
    listingFile: join(outer, 'listing'),
  });
  return new Tracker(files, history, scanner);
}

/** A working copy and its tools, with no runner and no confinement around them. test/e2e has both. */
export function bench(contents = {}, settings = {}, withheld = undefined, { isOnHost = true, ...limits } = {}) {
  const outer = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'muster-tools-')));
  made.push(outer);
  const at = (path) => join(outer, 'copy', path);
  const put = (path, content) => {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), content);
  };
  fs.mkdirSync(at(''));
  for (const [path, content] of Object.entries(contents)) put(path, content);

  const files = new CopyFiles(join(outer, 'copy'), { isOnHost });
  const sandbox = new Sandbox({ bubblewrap: null, dataDir: outer, programs: { rg: rgPath } });
  const { signal } = new AbortController();
  const place = { workspace: files.root, home: outer };
  const shell = {
    root: files.root,
    run: (command, watch) => sandbox.run(command, place, { ...watch, signal: watch.signal ?? signal }),
  };
  const tracker = trackerOf(files, outer, limits);
  const newTurn = (sessionId = 'session') => ({ sessionId, turnId: randomUUIDv7() });
  const usualTurn = newTurn();
  const logged = [];

  async function use(name, args, turn = usualTurn) {
    const handler = await loadHandler(name);
    const context = {
      ...{ files, shell, signal, turn, callId: randomUUID(), visited: new Set(), show() {} },
      hidden: new HiddenPaths(files, { ...USUAL_WORKSPACE, ...settings }, withheld),
      saved: new SavedFiles(join(outer, 'saved')),
      seen: new SeenFiles('key', logged),
      languages: { find() {} },
      tracker,
      masker: () => new Masker(''),
    };
    try {
      const uses = [
        ...(handler.spec.paths?.(handler.spec.arguments.parse(args)) ?? []),
        ...(await handler.findTargets(args, context)),
      ];
      const targets = await Promise.all(uses.map((one) => factsOf(files, undefined, one)));
      const output = await perform(handler, args, { ...context, targets });
      logged.push(...context.seen.changes);
      return { ...output, text: output.model_text, data: output.structured_content };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: 'error', text: error.message };
    }
  }

  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@localhost', ...args], {
      cwd: at(''),
      env: { PATH: process.env.PATH },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  return {
    outer,
    files,
    shell,
    at,
    put,
    use,
    git,
    newTurn,
    tracker,
    bytes: (path) => fs.readFileSync(at(path)),
  };
}

export const error = (text) => ({ status: 'error', text: expect.stringMatching(text) });
