import type { StdioConfig } from '@muster/contracts';

/** These fetch the server when they start. */
const REGISTRIES: [RegExp, string[]][] = [
  [/^(npx|npm|pnpm|pnpx|bunx|yarn)$/, ['registry.npmjs.org']],
  [/^(uvx|uv|pipx)$/, ['pypi.org', 'files.pythonhosted.org']],
];
const ON_ANOTHER_MACHINE = /^([A-Za-z]:[\\/]|~\/|\/(Users|home|root|Applications|opt\/homebrew)\/)/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const RUNTIME = /^(npx|npm|node|pnpm|bunx?|deno|uvx?|pipx|python[\d.]*)$/;

const programOf = (command: string): string => command.replace(/^.*[\\/]/, '').replace(/\.(exe|cmd|bat)$/i, '');

export const needsContainers = (command: string): boolean => /^(docker|podman)$/.test(programOf(command));

/** Cursor takes a whole line as the command. No shell sees it, so quotes only keep words together. */
const wordsIn = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

/** `cmd /c` is Windows' way to start a script. */
function withoutCmd(words: string[]): string[] {
  const at = /^cmd$/i.test(programOf(words[0] ?? '')) ? words.findIndex((word) => /^\/c$/i.test(word)) : -1;
  const rest = words.slice(at + 1);
  return at > 0 && rest.length === 1 ? wordsIn(rest[0] ?? '') : rest;
}

/** `NAME=value` before a command, with or without `env`, sets a variable. */
function withoutAssignments(all: string[]): { words: string[]; assigned: Record<string, string> } {
  const words = programOf(all[0] ?? '') === 'env' && ASSIGNMENT.test(all[1] ?? '') ? all.slice(1) : [...all];
  const assigned: [string, string][] = [];
  for (let match = ASSIGNMENT.exec(words[0] ?? ''); match; match = ASSIGNMENT.exec(words[0] ?? '')) {
    assigned.push([match[1] ?? '', match[2] ?? '']);
    words.shift();
  }
  return { words, assigned: Object.fromEntries(assigned) };
}

/** The same command as a sandbox can run it, with what had to be changed or is likely to fail. */
export function commandFor(
  given: string | string[],
  args: string[],
): { words: string[]; assigned: Record<string, string>; warnings: string[] } {
  const isLine = typeof given === 'string' && !/^([A-Za-z]:)?[\\/]/.test(given.trim());
  const bare = withoutAssignments(withoutCmd([...(isLine ? wordsIn(given) : [given].flat()), ...args]));
  const [command = '', ...rest] = bare.words;
  const program = programOf(command);
  const isForeign = RUNTIME.test(program) && (ON_ANOTHER_MACHINE.test(command) || /\.(exe|cmd)$/i.test(command));
  const words = [isForeign ? program : command, ...rest];
  const warnings = [
    isForeign && `command: the sandbox's own ${program} is used.`,
    needsContainers(command) &&
      `command: ${program} does not run in the sandbox, so the server is switched off. Run it elsewhere, and give its url.`,
    rest.some((word) => /^mcp-remote(@|$)/.test(word)) &&
      'Muster needs no mcp-remote, which cannot open a browser here nor reach a host that is not allowed. Give the url instead.',
    words.some((word) => ON_ANOTHER_MACHINE.test(word) && !word.startsWith('/home/agent')) &&
      'It names a path that the sandbox does not have. The workspace is at /workspace.',
  ];
  return { words, assigned: bare.assigned, warnings: warnings.flatMap((warning) => warning || []) };
}

export const registriesFor = ({ command }: StdioConfig): string[] =>
  REGISTRIES.find(([programs]) => programs.test(programOf(command)))?.[1] ?? [];

/** Its program, and the first argument if that looks like a package or a script. Others may be secrets. */
export function summaryOf({ command, args }: StdioConfig): string {
  const first = args.find((word) => word !== '-y' && word !== '--yes') ?? '';
  const isShown = RUNTIME.test(programOf(command)) && /^[@\w.][\w./@-]{0,100}$/.test(first);
  return `${programOf(command)}${isShown ? ` ${first}` : ''}`.replace(/\p{Cc}/gu, ' ').slice(0, 200);
}
