import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { INSTRUCTION_FILES, type Instructions, type Located, RULE_FOLDERS } from '@muster/contracts';
import { requireInside } from '@muster/workspace';
import { COMMANDS_FOLDER, INSTRUCTION_LIMITS } from '../contract/instructions.ts';
import { type Import, importsIn, mayImport } from '../rules/imports.ts';
import { type Rule, readClaudeRule, readCursorRule } from '../rules/rule-files.ts';
import { type Copy, filesUnder, locateOwn, readText, reasonOf, TOO_MANY_FILES } from './project-files.ts';
import { remembering } from './remembering.ts';

const { fileChars, folderChars, imports: maxImports, importDepth } = INSTRUCTION_LIMITS;
const MAX_MENTIONS = 500;
const MAX_PROBLEMS = 10;

const knownImportsIn = remembering(importsIn);
const RULE_KINDS = [
  { root: RULE_FOLDERS.claude, pattern: /\.md$/i, read: remembering(readClaudeRule) },
  { root: RULE_FOLDERS.cursor, pattern: /\.mdc$|\/RULE\.md$/i, read: remembering(readCursorRule) },
];
const readPlain = (text: string): Rule => ({ kind: 'always', text });

const clipped = (text: string): string =>
  text.length > fileChars
    ? `${text.slice(0, fileChars).toWellFormed()}\n[It is cut here. read_file has the rest.]`
    : text;

/** Claude Code and Gemini CLI look beside the importing file, and Cursor in the folder that has the rules. A command's paths begin at the root. */
function placesOf({ spellings }: Import, from: string, folder: string): string[] {
  const bases = [...new Set([posix.dirname(from), folder])];
  return (from.startsWith(`${COMMANDS_FOLDER}/`) ? bases.reverse() : bases).flatMap((base) =>
    spellings.map((path) => (/^~?\//.test(path) ? path : posix.join(base, path))),
  );
}

/** All the paths that the imports of a file at the workspace's root may stand for. */
export const importedPaths = (path: string, text: string): string[] =>
  mayImport(path)
    ? knownImportsIn(clipped(text))
        .slice(0, MAX_MENTIONS)
        .flatMap((one) => placesOf(one, path, ''))
    : [];

type Origin = Pick<Instructions, 'path' | 'importedBy' | 'globs'>;

/** One folder's instruction files and rules, each followed by what it imports. */
export class FolderInstructions {
  readonly found: Instructions[] = [];
  /** Where its files and their imports lead, whether or not anything is there yet. */
  readonly reached = new Set<string>();
  private readonly taken = new Set<string>();
  private imports = 0;
  private room: number;

  /** `applies` chooses among the rules that have globs. */
  private constructor(
    private readonly copy: Copy,
    private readonly folder: string,
    private readonly applies: (globs: readonly string[]) => boolean,
    isBounded: boolean,
  ) {
    this.room = isBounded ? folderChars : Number.POSITIVE_INFINITY;
  }

  static read(copy: Copy, folder: string, applies: FolderInstructions['applies']): Promise<FolderInstructions> {
    return new FolderInstructions(copy, folder, applies, true).readAll();
  }

  /** All that any turn could be given. */
  static async reach(copy: Copy, folder: string): Promise<ReadonlySet<string>> {
    return (await new FolderInstructions(copy, folder, () => true, false).readAll()).reached;
  }

  /** Only what a command's text imports. A path with a placeholder in it is the person's, and is left to the model. */
  static async importedBy(copy: Copy, path: string, text: string): Promise<FolderInstructions> {
    const all = new FolderInstructions(copy, '', () => false, true);
    all.taken.add(JSON.stringify([path, undefined]));
    for (const one of knownImportsIn(clipped(text)).slice(0, MAX_MENTIONS))
      if (!one.spellings[0]?.includes('$')) await all.takeImport(one, { path }, path, 1);
    return all;
  }

  private async readAll(): Promise<this> {
    const { files } = this.copy;
    for (const name of INSTRUCTION_FILES) {
      const path = posix.join(this.folder, name);
      if (files.mayHave(path)) await this.takeOwn(path, readPlain);
    }
    for (const { root, pattern, read } of RULE_KINDS) {
      const paths = await filesUnder(files, posix.join(this.folder, root), pattern);
      for (const path of paths.splice(INSTRUCTION_LIMITS.files)) this.leaveOut({ path }, TOO_MANY_FILES);
      for (const path of paths) await this.takeOwn(path, read);
    }
    return this;
  }

  private async takeOwn(path: string, read: (text: string) => Rule): Promise<void> {
    try {
      const target = await locateOwn(this.copy, path);
      this.reached.add(requireInside(target));
      const rule = read(await readText(this.copy.files, target));
      if (rule.kind === 'faulty') this.leaveOut({ path }, rule.problem);
      if (rule.kind === 'on_request') this.add({ path }, target, rule.description, true);
      if (rule.kind === 'always') await this.take({ path }, target, rule.text, 0);
      if (rule.kind === 'globs' && this.applies(rule.globs))
        await this.take({ path, globs: rule.globs }, target, rule.text, 0);
    } catch (error) {
      this.leaveOut({ path }, reasonOf(error));
    }
  }

  private async take(origin: Origin, target: Located, whole: string, depth: number): Promise<void> {
    const resolved = requireInside(target);
    if (this.has(resolved, origin)) return;
    this.taken.add(JSON.stringify([resolved, origin.globs]));
    const text = clipped(whole);
    const imports = mayImport(resolved) ? knownImportsIn(text).slice(0, MAX_MENTIONS) : [];
    const isOnlyImports = imports.length > 0 && text.split(/\s+/).every((word) => word.startsWith('@'));
    if (!this.add(origin, target, isOnlyImports ? '' : text)) return;
    for (const one of imports) await this.takeImport(one, origin, resolved, depth + 1);
  }

  private async takeImport(
    one: Import,
    { path: importedBy, globs }: Origin,
    from: string,
    depth: number,
  ): Promise<void> {
    const { files, hidden } = this.copy;
    const places = placesOf(one, from, this.folder);
    const target = await this.firstFileAmong(places);
    const path = target?.path ?? places[one.spellings.length - 1] ?? '';
    const origin = { path, importedBy, globs };
    try {
      if (!target && !one.isSurelyFile) return;
      const located = target ?? (path.startsWith('~') ? { path, resolved: null } : await files.inspect(path));
      const resolved = requireInside(located);
      this.reached.add(resolved);
      if (this.has(resolved, origin)) return;
      if (depth > importDepth) return this.leaveOut(origin, `Imports go ${importDepth} deep at most.`);
      if (++this.imports > maxImports && Number.isFinite(this.room))
        return this.leaveOut(origin, `A folder's instructions import ${maxImports} files at most.`);
      await hidden.check(located);
      await this.take(origin, located, await readText(files, located), depth);
    } catch (error) {
      this.leaveOut(origin, reasonOf(error));
    }
  }

  private async firstFileAmong(paths: readonly string[]): Promise<Located | undefined> {
    for (const path of paths) {
      const target = await this.copy.files.inspect(path).catch(() => undefined);
      if (target?.resolved && (await this.copy.files.stat(target))?.isFile()) return target;
    }
    return undefined;
  }

  private has(resolved: string, { globs }: Origin): boolean {
    return [undefined, globs].some((some) => this.taken.has(JSON.stringify([resolved, some])));
  }

  /** False if there is no room for it. A copy takes none, since the model gets it once. */
  private add(origin: Origin, target: Located, text: string, isOnRequest?: true): boolean {
    const digest = hash('sha256', text.replace(/\s+/g, ' ')).slice(0, 16);
    const size = this.found.some((other) => other.digest === digest) ? 0 : text.length;
    if (size > this.room) {
      this.leaveOut(origin, `A folder's instructions have ${folderChars} characters at most.`);
      return false;
    }
    this.room -= size;
    const resolved = target.resolved === origin.path ? undefined : requireInside(target);
    this.found.push({ folder: this.folder, ...origin, resolved, isOnRequest, digest, text });
    return true;
  }

  /** So many reasons are enough for a person to see what is wrong. */
  private leaveOut(origin: Origin, problem: string): void {
    if (this.found.filter((one) => one.problem).length < MAX_PROBLEMS)
      this.found.push({ folder: this.folder, ...origin, digest: '', text: '', problem });
  }
}
