import { absolute } from '../paths.ts';
import { doubtAbout, hereDocumentIsClear } from './doubts.ts';
import { type CommandLine, certain, isCertain, type ParseShell, type SyntaxNode, type Word } from './syntax.ts';
import { programOf, wordOf, wordsOf } from './words.ts';
import { unwrap } from './wrappers.ts';

const MAX_NESTING = 8;
const MAX_FOLDERS = 8;
const MAX_WRITES = 500;
const MAX_PATH_CHARS = 1000;
const HOME = '/home/agent';

const IS_COMMAND = /^(command|declaration_command|unset_command)$/;
const IS_REDIRECT = /^(file|heredoc|herestring)_redirect$/;
const IS_SUBSHELL = /^(subshell|command_substitution|process_substitution)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;
/** Any other variable may change what a program does, as PATH and GIT_PAGER do. */
const HARMLESS = /^(CI|NODE_ENV|DEBUG|LANG|LC_\w+|TZ|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|PYTHONUNBUFFERED)=/;
/** One that is set alone reaches programs only if it is already exported. */
const LOCAL = /^(?!\w*_proxy\b|npm_config)[a-z_][a-z0-9_]*\b/;

/** Walks a command line in the order in which bash would run it. */
class Reading {
  readonly line: CommandLine = { commands: [], writes: [], mentions: [], unknownWrites: [], opaque: [] };
  /** Where the shell is, likeliest first: a `cd` may fail or be skipped. Null is a place that the text does not tell. */
  private folders: (string | null)[] = ['/workspace'];
  private nesting = 0;

  constructor(private readonly parse: ParseShell) {}

  script(source: string): void {
    if (this.nesting++ < MAX_NESTING) {
      const root = this.parse(source);
      this.doubt(
        /^([ \t\n]|\\\n)*$/.test(source.slice(0, root.start) + source.slice(root.start + root.text.length))
          ? undefined
          : 'part of it cannot be parsed',
      );
      this.visit(root, source, []);
    } else this.doubt('it nests too deeply');
    this.nesting--;
  }

  private doubt(why: string | undefined): void {
    if (why && !this.line.opaque.includes(why)) this.line.opaque.push(why);
  }

  /** `extra` are words that follow a redirection. The parser gives them to that, and bash to the last command. */
  private visit(node: SyntaxNode, source: string, extra: readonly SyntaxNode[]): void {
    const { type, children } = node;
    const before = this.folders;
    this.doubt(doubtAbout(node, source));
    if (type === 'heredoc_redirect' && !hereDocumentIsClear(node))
      this.doubt('it is unclear where a here-document ends');
    const isLiteral = children.some((child) => child.type === 'heredoc_start' && /['"\\]/.test(child.text));
    const words = [...children.flatMap(wordsAfter), ...extra];
    const last =
      type === 'redirected_statement'
        ? children.find(({ field }) => field === 'body')
        : /^(list|pipeline|negated_command)$/.test(type)
          ? children.at(-1)
          : undefined;

    for (const child of children) {
      if (isLiteral && child.type === 'heredoc_body') continue;
      this.visit(child, source, child === last ? words : []);
      if (child.type === 'variable_assignment' && !IS_COMMAND.test(type) && !LOCAL.test(child.text))
        this.command([wordOf(child)]);
    }
    if (IS_COMMAND.test(type)) this.simpleCommand(node, source, words);
    else if (words.length && !last && !IS_REDIRECT.test(type)) this.command(wordsOf(words, source));
    if (type === 'file_redirect') this.redirect(node, source);
    const variable = type === 'for_statement' && children.find(({ field }) => field === 'variable')?.text;
    if (variable && !LOCAL.test(variable)) this.command([{ text: `${variable}=…`, known: variable.length + 1 }]);
    if (IS_SUBSHELL.test(type)) this.folders = before;
  }

  private simpleCommand({ type, children }: SyntaxNode, source: string, extra: readonly SyntaxNode[]): void {
    const own = children.filter((child) => !IS_REDIRECT.test(child.type));
    const keyword = type === 'command' ? [] : own.splice(0, 1).map((node) => certain(node.text));
    this.command([
      ...keyword,
      ...wordsOf(
        [...own, ...extra].sort((a, b) => a.start - b.start),
        source,
      ),
    ]);
  }

  private command(all: readonly Word[], inherited: readonly Word[] = []): void {
    const nameAt = all.findIndex(({ text, known }) => !ASSIGNMENT.test(text.slice(0, known))) >>> 0;
    const [settings, words] = [
      [...inherited, ...all.slice(0, nameAt).filter(({ text }) => !HARMLESS.test(text))],
      all.slice(nameAt),
    ];
    if (!words.length && !settings.length) return;
    const { inner, script, passesOn, opaque } = words.length
      ? unwrap(words)
      : { inner: [], script: undefined, passesOn: undefined, opaque: undefined };
    this.doubt(opaque);
    const isItself = /^(\/(usr\/)?bin\/)?[^/]+$/.test(words[0]?.text ?? '');
    this.line.commands.push({ settings, words, passesOn: Boolean(passesOn) && isItself && !settings.length });
    if (this.nesting++ < MAX_NESTING) for (const one of inner) this.command(one, settings);
    else this.doubt('it nests too deeply');
    this.nesting--;

    const before = this.folders;
    if (script !== undefined) this.script(script);
    if (script !== undefined) this.folders = before;
    this.notePaths(programOf(words[0]), words.slice(1));
  }

  private notePaths(program: string, args: readonly Word[]): void {
    const operands = args.filter(({ text }) => !text.startsWith('-'));
    if (program === 'tee') for (const word of operands) this.write(word);
    if (/^(cd|pushd|popd)$/.test(program)) {
      const [to = program === 'cd' && !args.length ? certain(HOME) : { text: '?', known: 0 }] = operands;
      const folders = [...new Set([...this.places(to), ...this.folders])];
      this.folders =
        folders.length > MAX_FOLDERS || folders.some((one) => (one?.length ?? 0) > MAX_PATH_CHARS) ? [null] : folders;
    } else if (!/^(echo|printf)$/.test(program)) {
      for (const word of args) this.mention({ text: word.text.replace(/^--?[\w-]+=|^@/, ''), known: word.known });
    }
  }

  private places({ text, known }: Word): (string | null)[] {
    if (known < text.length || /^~[^/]/.test(text)) return [null];
    const path = text.replace(/^~(?=\/|$)/, HOME);
    return path.startsWith('/') ? [absolute(path)] : this.folders.map((folder) => folder && absolute(path, folder));
  }

  private mention(word: Word): void {
    if (word.text.length <= MAX_PATH_CHARS) this.line.mentions.push(...this.places(word).flatMap((path) => path ?? []));
  }

  private write(word: Word): void {
    const isTooMuch = this.line.writes.length >= MAX_WRITES || word.text.length > MAX_PATH_CHARS;
    const [likeliest, ...others] = isTooMuch ? [] : this.places(word);
    if (!likeliest || others.includes(null)) this.line.unknownWrites.push(word.text.slice(0, 100));
    const inside = others.flatMap((path) => (path?.startsWith('/workspace/') ? path : []));
    this.line.writes.push(...(likeliest ? [likeliest] : []), ...inside);
  }

  private redirect({ children }: SyntaxNode, source: string): void {
    const operator = children.find(({ field }) => !field)?.type ?? '';
    const destinations = children.filter(({ field }) => field === 'destination');
    const [word] = wordsOf(destinations, source);
    if (!word || destinations[0]?.type === 'process_substitution' || /&-$/.test(operator)) return;
    if (/^[<>]&$/.test(operator) && isCertain(word) && /^(\d+-?|-)$/.test(word.text)) return;
    if (operator.startsWith('<')) this.mention(word);
    else this.write(word);
  }
}

function wordsAfter({ type, children }: SyntaxNode): SyntaxNode[] {
  if (type === 'heredoc_redirect')
    return children.flatMap((child) => (child.field === 'argument' ? [child] : wordsAfter(child)));
  const destinations = type === 'file_redirect' ? children.filter(({ field }) => field === 'destination') : [];
  return children.some((child) => /&-$/.test(child.type)) ? destinations : destinations.slice(1);
}

export function readCommandLine(source: string, parse: ParseShell): CommandLine {
  const reading = new Reading(parse);
  reading.script(source);
  return reading.line;
}
