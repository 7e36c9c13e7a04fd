import type { ToolResult } from '@muster/contracts';
import { inside } from '../files/copy-files.ts';
import { failure, handler, ok, type ToolContext } from '../handler.ts';
import { findFilesSpec, grepSpec } from './spec.ts';

const MAX_BYTES = 40_000;
const TIMEOUT_MS = 60_000;
const NO_MATCH = 1;

/** A `--glob` overrides .gitignore and a file type does not, so a glob for bare names is given as a type. */
function globArguments(glob: string | undefined): string[] {
  if (!glob) return [];
  const pattern = glob.replace(/^(\.|\/workspace)\//, '');
  const name = pattern.replace(/^\*\*\//, '');
  return /^!|[/:]/.test(name) ? [`--glob=${pattern}`] : [`--type-add=asked:${name}`, '--type=asked'];
}

/** ripgrep opens files by their paths, so it runs in the sandbox, where a swapped link leads nowhere. */
async function ripgrep(context: ToolContext, options: string[], path = '.'): Promise<ToolResult> {
  const where = inside(await context.files.inspect(path));
  const args = [
    ...['--no-config', '--hidden', '--no-require-git', '--sort=path', '--color=never'],
    ...options,
    ...['--glob=!.git', '--glob=!node_modules', '--', `./${where}`],
  ];
  const parts: Buffer[] = [];
  let size = 0;
  const onOutput = (bytes: Buffer): void => {
    if (size <= MAX_BYTES) parts.push(bytes);
    size += bytes.length;
  };
  const exit = await context.run({ program: 'rg', args }, { timeoutMs: TIMEOUT_MS, onOutput });
  if (exit.kind === 'stopped') return { status: 'cancelled', text: 'Cancelled.' };

  const output = Buffer.concat(parts).toString('utf8', 0, MAX_BYTES).replaceAll('\r\n', '\n');
  const lines = output.slice(0, output.lastIndexOf('\n') + 1).replace(/^(rg: )?\.\//gm, '$1');
  if (exit.kind === 'timed-out')
    return failure(`${lines}[The search was stopped after ${TIMEOUT_MS / 1000} s. Narrow it.]`);
  if (size > MAX_BYTES) return ok(`${lines}[There is more. Narrow the search by path or pattern.]`);
  if (exit.code === NO_MATCH && !lines) return ok('Nothing matches.');
  return (exit.code === 0 ? ok : failure)(lines.trimEnd());
}

export const grep = handler(grepSpec, (args, context) =>
  ripgrep(
    context,
    [
      ...['--line-number', '--with-filename', '--no-heading', '--crlf', '--max-columns=400', '--max-columns-preview'],
      ...globArguments(args.glob),
      ...(args.ignore_case ? ['--ignore-case'] : []),
      ...(args.literal ? ['--fixed-strings'] : []),
      `--context=${args.context ?? 0}`,
      `--regexp=${args.pattern}`,
    ],
    args.path,
  ),
);

export const findFiles = handler(findFilesSpec, ({ pattern, path }, context) =>
  ripgrep(context, ['--files', ...globArguments(pattern)], path),
);
