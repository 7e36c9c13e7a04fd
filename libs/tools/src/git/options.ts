import { Refusal } from '@muster/contracts';
import type { GitCommand } from './spec.ts';

// `=` after a name: it needs a value. `?`: it may have one, joined to it. Git's abbreviations are not taken.
const DIFF_FORMS =
  '-p -u --patch -s --no-patch --stat? --numstat --shortstat --summary --name-only --name-status -U? --unified? --word-diff? --compact-summary --check';
const DIFF = `${DIFF_FORMS} -w -b --ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-cr-at-eol -W --function-context -M? --find-renames? --no-renames --diff-filter= -R --minimal --patience --histogram --no-color -S= -G=`;
const COMMITS =
  '-n= --max-count= --skip= --since= --after= --until= --before= --author= --committer= --grep= -i -E -F --all-match --invert-grep --all --branches --tags --remotes --merges --no-merges --first-parent --reverse --topo-order --date-order --left-right --ancestry-path';
const HEADERS = '--oneline --format? --pretty? --date= --abbrev-commit --decorate? --no-decorate';

const ALLOWED: Record<GitCommand, string> = {
  status: '-s --short -b --branch -sb --porcelain? -u? --untracked-files?',
  diff: `${DIFF} --cached --staged --merge-base`,
  log: `${DIFF} ${COMMITS} ${HEADERS} --graph`,
  show: `${DIFF} ${HEADERS} --first-parent`,
  blame: '-L= -w -e -s -l --date= --porcelain --line-porcelain',
  branch:
    '-a --all -r --remotes -v -vv --verbose -l --list --show-current --sort= --format= --contains? --merged? --no-merged?',
  shortlog: `${COMMITS.replace('-n= ', '')} -n --numbered -s --summary -e --email -sn -ns -sne -nse`,
  'ls-files': '-c --cached -m --modified -d --deleted -o --others --exclude-standard',
  'rev-parse': '--abbrev-ref? --short? --verify -q --quiet --symbolic-full-name --is-inside-work-tree --show-toplevel',
};

export interface GitArguments {
  /** Each with its value joined to it, so that git cannot take a value for anything else. */
  options: string[];
  /** Revisions, or paths that came without `--`. */
  words: string[];
  paths: string[];
}

const nameOf = (option: string): string => (option.startsWith('--') ? option.replace(/=.*/s, '') : option.slice(0, 2));

export function readArguments(command: GitCommand, args: readonly string[]): GitArguments {
  const allowed = ALLOWED[command].split(' ');
  const read: GitArguments = { options: [], words: [], paths: [] };
  for (const ahead = [...args]; ahead.length; ) {
    const arg = ahead.shift() ?? '';
    if (arg === '--') read.paths = ahead.splice(0);
    else if (!arg.startsWith('-')) read.words.push(arg);
    else if (allowed.includes(`${arg}=`))
      read.options.push(`${arg}${arg.startsWith('--') ? '=' : ''}${ahead.shift() || missing(arg)}`);
    else if (allowed.includes(arg) || allowed.some((one) => one === `${nameOf(arg)}=` || one === `${nameOf(arg)}?`))
      read.options.push(arg);
    else if (/^-\d{1,6}$/.test(arg) && allowed.includes('--max-count='))
      read.options.push(`--max-count=${arg.slice(1)}`);
    else
      throw new Refusal(
        'invalid_request',
        `git ${command} does not take ${arg} here. It takes: ${allowed.map((one) => one.replace(/[=?]$/, '')).join(' ')}`,
      );
  }
  // Checking a signature runs the program that the repository's config names.
  if (read.options.some((option) => /^--(format|pretty|sort)=.*(%[-+ ]?G|signature)/s.test(option))) {
    throw new Refusal('invalid_request', 'The git tool does not check signatures.');
  }
  return read;
}

function missing(option: string): never {
  throw new Refusal('invalid_request', `${option} needs a value.`);
}

const namesIn = (list: string): string[] => list.split(' ').map((one) => one.replace(/[=?]$/, ''));

/** It says how changes are printed, and not which. */
export const isDiffForm = (option: string): boolean => namesIn(DIFF_FORMS).includes(nameOf(option));
/** It makes `git log` print or search changes. */
export const readsChanges = (option: string): boolean => namesIn(DIFF).includes(nameOf(option));
export const isHeaderForm = (option: string): boolean =>
  [...namesIn(HEADERS), '--graph', '--left-right'].includes(nameOf(option));
