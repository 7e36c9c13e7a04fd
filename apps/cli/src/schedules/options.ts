import type { Input } from '@muster/client';
import { type CatchUp, type Check, NewSchedule, type Routes } from '@muster/contracts';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from '../options.ts';
import { decodeText, readFile, readStdin } from '../terminal.ts';
import { UserError } from '../user-error.ts';

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };
const PART = /(?<!\d)(\d+(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?) */g;

/** As in 90s, 15 min or 1h30m. */
export function seconds(typed: string): number {
  const text = typed.trim().toLowerCase();
  const total = [...text.matchAll(PART)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * (UNIT_SECONDS[unit?.[0] ?? ''] ?? 0),
    0,
  );
  if (!total || text.replace(PART, ''))
    throw new InvalidArgumentError('Give it with its unit, such as 30s, 15m, 1h30m or 2d.');
  return Math.round(total);
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Each `--check` is `KIND:REST`. */
export function addCheck(typed: string, earlier: Check[] | false = []): Check[] {
  const [, kind, rest = ''] = /^([\w-]+):(.+)$/s.exec(typed) ?? [];
  const [, path = '', more] = /^(.+?):(.+)$/s.exec(rest) ?? [];
  const added = (check: Check): Check[] => [...(earlier || []), check];
  if (kind === 'exists') return added({ kind, path: rest });
  if (kind === 'not-empty') return added({ kind: 'not_empty', path: rest });
  if (kind === 'command') return added({ kind, command: rest });
  if (kind === 'contains' && more) return added({ kind, path, text: more });
  if (kind === 'json' && more) return added({ kind: 'json_field', path, field: more });
  throw new InvalidArgumentError(`It must be one of ${CHECK_FORMS}.`);
}

const CHECK_FORMS = 'exists:PATH, not-empty:PATH, contains:PATH:TEXT, json:PATH:FIELD, command:COMMAND';

export interface SettingOptions {
  promptFile?: string;
  cron?: string;
  timeZone?: string;
  every?: number;
  model?: string;
  maxSteps?: number;
  catchUp?: CatchUp;
  wait?: number | false;
  check?: Check[] | false;
  deliver?: string | false;
  deliverAs?: 'json' | 'slack';
  deliverWhen?: 'always' | 'failure';
}

/** Those that `add` and `set` share. */
export const withSettings = (command: Command): Command =>
  command
    .option('--prompt-file <path>', 'read the prompt from a file, or with - from stdin')
    .option('--cron <expression>', 'five fields in quotes, as in "0 9 * * mon-fri", or such as @daily')
    .option('--time-zone <zone>', "for --cron (default: this computer's)")
    .addOption(
      new Option('--every <interval>', 'in place of --cron: 10s at least, 15m, 2h')
        .argParser(seconds)
        .conflicts(['cron', 'timeZone']),
    )
    .option('--model <name>', "default: the workspace's")
    .option('--max-steps <n>', 'default: 30', wholeNumber(500))
    .addOption(
      new Option('--catch-up <which>', 'the missed runs to make up (default: none)').choices(
        NewSchedule.shape.catchUp.unwrap().options,
      ),
    )
    .option('--wait <time>', 'how long a call that asks waits for an approver (default: it is refused)', seconds)
    .option('--check <check>', `decides whether a run is done; repeatable: ${CHECK_FORMS}`, addCheck)
    .option('--deliver <url>', "a webhook for each run's answer and artifacts")
    .addOption(
      new Option('--deliver-as <format>', 'default: slack for hooks.slack.com, else json').choices(['json', 'slack']),
    )
    .addOption(new Option('--deliver-when <when>', 'default: always').choices(['always', 'failure']));

export async function promptOf(typed: string | undefined, { promptFile }: SettingOptions): Promise<string | undefined> {
  if (typed !== undefined && promptFile) throw new UserError('Give either a prompt or --prompt-file.');
  if (!promptFile) return typed;
  const text = promptFile === '-' ? await readStdin() : decodeText(readFile(promptFile));
  if (/[\0\ufffd]/.test(text))
    throw new UserError(`${promptFile} is not text in UTF-8 or UTF-16. Save it as one of those.`);
  return text.replace(/\r\n?/g, '\n');
}

type Changes = Omit<NonNullable<Input<Routes['updateSchedule']>['body']>, 'tools' | 'workspaceId'>;

/** `zone` is the one that the schedule has, if any. */
export function settingsOf(options: SettingOptions, zone?: string | null): Changes {
  const { cron, every, model, maxSteps, catchUp, wait, check, deliver, deliverAs, deliverWhen: when } = options;
  const format =
    deliverAs ?? (deliver ? (URL.parse(deliver)?.host === 'hooks.slack.com' ? 'slack' : 'json') : undefined);
  return {
    ...{ cron, everySeconds: every, model, maxSteps, catchUp },
    timeZone: options.timeZone ?? (cron && (zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone)),
    approvalSeconds: wait === false ? null : wait,
    checks: check === false ? [] : check,
    delivery: deliver === false ? null : (format ?? when) && { url: deliver, format, when },
  };
}
