import { certain, isCertain, type Word } from './syntax.ts';
import { programOf } from './words.ts';

interface Wrapper {
  /** Its short options without a value, and with one. Any other option makes it unclear where the command begins. */
  flags?: string;
  valued?: string;
  /** How many words stand between its options and the command. */
  operands?: number;
  /** It changes nothing about what the command does. */
  passesOn?: true;
  /** It adds words of its own to the command. */
  addsWords?: true;
}

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    builtin: { passesOn: true },
    busybox: {},
    chroot: { operands: 1 },
    chrt: { flags: 'bfior', operands: 1 },
    command: { flags: 'p', passesOn: true },
    doas: { flags: 'n', valued: 'u' },
    env: { flags: 'i0v', valued: 'u', passesOn: true },
    exec: { flags: 'cl', valued: 'a', passesOn: true },
    flock: { flags: 'sxenoF', valued: 'wE', operands: 1 },
    ionice: { flags: 't', valued: 'cn', passesOn: true },
    nice: { flags: '0123456789', valued: 'n', passesOn: true },
    nohup: { passesOn: true },
    npx: { flags: 'y', valued: 'p' },
    prlimit: {},
    setsid: { flags: 'cfw', passesOn: true },
    stdbuf: { valued: 'ioe', passesOn: true },
    strace: { flags: 'cfqtT', valued: 'eos' },
    sudo: { flags: 'EHnkS', valued: 'ug' },
    taskset: { flags: 'ac', operands: 1 },
    time: { flags: 'pv', valued: 'f', passesOn: true },
    timeout: { flags: 'vfp', valued: 'sk', operands: 1, passesOn: true },
    unshare: { flags: 'UrnpmfiuC' },
    xargs: { flags: '0prtx', valued: 'adEILnPs', addsWords: true },
  } satisfies Record<string, Wrapper>),
);

const LONG_FLAGS =
  /^--(foreground|preserve-status|ignore-environment|null|no-run-if-empty|verbose|yes|no-install|fork|wait|(signal|kill-after|adjustment|unset|user|max-args|max-procs|delimiter)=.*)$/;
const SHELLS = /^(ba|da|z|k|a|c|tc|fi|rba)?sh$/;
/** These run text as code, or change what a later name means. */
const OPAQUE =
  /^(eval|trap|alias|enable|coproc|let|mapfile|readarray|compgen|fc|watch|su|script|parallel|[{}!]|if|then|do|while|until|for|case|select|function)$/;

const ANYTHING: Word = { text: '…', known: 0 };

export interface Unwrapped {
  /** The commands that it runs. A leading `NAME=value` is still among the words. */
  inner: Word[][];
  /** A command line that it gives to a shell. */
  script?: string;
  passesOn?: true | undefined;
  opaque?: string;
}

/** Undefined if an option is not understood. */
function afterOptions(args: readonly Word[], { flags = '', valued = '' }: Wrapper): Word[] | undefined {
  const rest = [...args];
  for (let option = rest[0]; option?.text.startsWith('-'); option = rest[0]) {
    rest.shift();
    if (!isCertain(option)) return undefined;
    if (option.text === '--') break;
    if (LONG_FLAGS.test(option.text)) continue;
    const letters = [...option.text.slice(1)];
    const at = letters.findIndex((letter) => !flags.includes(letter));
    if (at >= 0 && !valued.includes(letters[at] ?? '')) return undefined;
    if (at >= 0 && at === letters.length - 1 && !isCertain(rest.shift() ?? certain(''))) return undefined;
  }
  return rest;
}

function throughWrapper(name: string, args: readonly Word[], wrapper: Wrapper): Unwrapped {
  if (name === 'command' && /^-[vV]$/.test(args[0]?.text ?? '')) return { inner: [] };
  const rest = afterOptions(args, wrapper);
  const operands = rest?.splice(0, wrapper.operands ?? 0);
  if (!rest || !operands?.every(isCertain) || rest[0]?.text.startsWith('-'))
    return { inner: [], opaque: `it is unclear what ${name} would run` };
  if (!rest.length) return { inner: [] };
  // With -I, xargs puts its input wherever that mark is.
  const mark =
    wrapper.addsWords &&
    args.flatMap(({ text }, at) => /^-\w*I(.*)$/s.exec(text)?.map((value) => value || args[at + 1]?.text)[1] ?? [])[0];
  const words = mark ? rest.map((word) => withMark(word, mark)) : wrapper.addsWords ? [...rest, ANYTHING] : rest;
  return { inner: [words], passesOn: wrapper.passesOn };
}

const withMark = (word: Word, mark: string): Word =>
  word.text.includes(mark) ? { ...word, known: Math.min(word.known, word.text.indexOf(mark)) } : word;

function throughShell(name: string, args: readonly Word[]): Unwrapped {
  const options = args.slice(
    0,
    args.findIndex(({ text }, at) => !/^[-+]/.test(text) && !/^[-+]\w*[oO]$/.test(args[at - 1]?.text ?? '')) >>> 0,
  );
  const operand = args[options.length];
  const has = (letter: string): boolean => options.some(({ text }) => /^-\w+$/.test(text) && text.includes(letter));
  if (options.some(({ text }) => /^--(version|help)$/.test(text)) && options.length === 1) return { inner: [] };
  const isOdd = options.some((option) => !isCertain(option) || /^--(rcfile|init-file)/.test(option.text));
  if (
    !operand ||
    isOdd ||
    has('s') ||
    !(isCertain(operand) || (!has('c') && /^\$(HOME|PWD)\/[\w./-]+$/.test(operand.text))) ||
    /^\/(dev|proc)\//.test(operand.text)
  )
    return { inner: [], opaque: `${name} would run text that is not in the command` };
  // A script file is an ordinary command.
  return has('c')
    ? { inner: [], script: operand.text, passesOn: /^(ba|da)?sh$/.test(name) || undefined }
    : { inner: [] };
}

function throughFind(args: readonly Word[]): Unwrapped {
  const inner = args.flatMap(({ text }, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(text)) return [];
    const rest = args.slice(at + 1);
    const end = rest.findIndex(
      (word, index) => word.text === ';' || (word.text === '+' && rest[index - 1]?.text === '{}'),
    );
    return [rest.slice(0, end >>> 0).map((word) => withMark(word, '{}'))];
  });
  const isValue = (at: number): boolean =>
    /^-(i?name|i?path|type|newer|m(in|ax)depth|mtime|size)$/.test(args[at - 1]?.text ?? '');
  const mayHideExec = args.some(
    (word, at) => /^-?[a-z]*[$`][^/]*$/.test(word.text) && !isCertain(word) && !isValue(at),
  );
  return mayHideExec ? { inner, opaque: 'a variable could give find a command to run' } : { inner };
}

/** What a command runs besides itself. */
export function unwrap(words: readonly Word[]): Unwrapped {
  const [first, ...args] = words;
  if (first && !isCertain(first)) return { inner: [], opaque: `the command ${first.text} is only known when it runs` };
  const name = programOf(first);
  const wrapper = WRAPPERS.get(name);
  if (wrapper) return throughWrapper(name, args, wrapper);
  if (SHELLS.test(name) || name === 'source' || name === '.') return throughShell(name, args);
  if (name === 'find') return throughFind(args);
  const rebinds = name === 'hash' && args.some(({ text }) => text.includes('p'));
  // These take a variable's name, and work out any index in it.
  const takesNames =
    /^(printf|test|read|declare|typeset|local|export|readonly|unset)$/.test(name) &&
    (!/^(printf|test)$/.test(name) || args.some(({ text }) => text.startsWith('-v')));
  const computes =
    takesNames &&
    args.some(
      ({ text, known }) =>
        /^[^=]*\[|^-\w*[in]\w*$/.test(text) ||
        (known < text.length && !text.slice(0, known).includes('=') && name !== 'printf'),
    );
  return OPAQUE.test(name) || rebinds || computes
    ? { inner: [], opaque: `${name} can run text as a command` }
    : { inner: [] };
}
