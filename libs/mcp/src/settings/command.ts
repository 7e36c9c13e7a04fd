import type { StdioConfig } from '@muster/contracts';

/** These fetch the server when they start. */
const REGISTRIES: [RegExp, string[]][] = [
  [/^(npx|npm|pnpm|pnpx|bunx|yarn)$/, ['registry.npmjs.org']],
  [/^(uvx|uv|pipx)$/, ['pypi.org', 'files.pythonhosted.org']],
];
const ON_ANOTHER_MACHINE = /^([A-Za-z]:[\\/]|\/(Users|home|Applications|opt\/homebrew)\/)/;
const RUNTIME = /^(npx|npm|node|pnpm|bunx?|deno|uvx?|pipx|python[\d.]*)$/;

const programOf = (command: string): string => command.replace(/^.*[\\/]/, '').replace(/\.(exe|cmd|bat)$/i, '');

/** Cursor takes a whole line as the command. No shell sees it, so quotes only keep words together. */
const wordsIn = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

/** The same command as a sandbox can run it, with what had to be changed or is likely to fail. */
export function commandFor(given: string | string[], args: string[]): { words: string[]; warnings: string[] } {
  const isLine = typeof given === 'string' && !/^([A-Za-z]:)?[\\/]/.test(given.trim());
  let words = [...(isLine ? wordsIn(given) : [given].flat()), ...args];
  if (/^cmd$/i.test(programOf(words[0] ?? '')) && /^\/c$/i.test(words[1] ?? ''))
    words = words.length === 3 ? wordsIn(words[2] ?? '') : words.slice(2);

  const [command = '', ...rest] = words;
  const program = programOf(command);
  const isForeign = RUNTIME.test(program) && (ON_ANOTHER_MACHINE.test(command) || /\.(exe|cmd)$/i.test(command));
  words = [isForeign ? program : command, ...rest];
  const warnings = [
    isForeign && `command: the sandbox's own ${program} is used.`,
    /^(docker|podman)$/.test(program) &&
      `command: ${program} does not run in the sandbox. Run the server elsewhere, and give its url.`,
    words.some((word) => ON_ANOTHER_MACHINE.test(word) && !word.startsWith('/home/agent')) &&
      'It names a path that the sandbox does not have. The workspace is at /workspace.',
  ];
  return { words, warnings: warnings.flatMap((warning) => warning || []) };
}

export const registriesFor = ({ command }: StdioConfig): string[] =>
  REGISTRIES.find(([programs]) => programs.test(programOf(command)))?.[1] ?? [];

/** Its program, and the first argument if that looks like a package or a script. Others may be secrets. */
export function summaryOf({ command, args }: StdioConfig): string {
  const first = args.find((word) => word !== '-y' && word !== '--yes') ?? '';
  const isShown = RUNTIME.test(programOf(command)) && /^[@\w.][\w./@-]{0,100}$/.test(first);
  return `${programOf(command)}${isShown ? ` ${first}` : ''}`.replace(/\p{Cc}/gu, ' ').slice(0, 200);
}
