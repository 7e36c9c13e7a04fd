import type { CatchUp, Check, Description, PauseCause, Run, RunStatus, RunTrigger } from '@muster/api';
import { appearance } from '../appearance.ts';
import { serverText } from './explain.ts';
import { t } from './t.ts';

export const localizedDescription = ({ en, zh }: Description): string => (appearance.get().language === 'en' ? en : zh);

export const statusName = (status: RunStatus): string =>
  ({
    running: t('Running'),
    done: t('Done'),
    failed: t('Failed'),
    blocked: t('Blocked'),
    skipped: t('Skipped'),
    missed: t('Missed'),
    queued: t('Queued'),
    filtered: t('Filtered out'),
    refused: t('Refused'),
  })[status];

export const triggerName = (trigger: RunTrigger): string =>
  ({
    timer: t('By the timer'),
    manual: t('By hand'),
    catch_up: t('Made up'),
    event: t('By a delivery'),
    test: t('Test delivery'),
  })[trigger];

export const catchUpName = (catchUp: CatchUp): string =>
  ({
    none: t('Ask me whether to run them'),
    latest: t('Make up the latest'),
    all: t('Make up all, 20 at most'),
  })[catchUp];

export const pauseReason = (cause: PauseCause): string =>
  ({
    person: t('A person paused it.'),
    failures: t('Several runs in a row have failed.'),
    no_rights: t('Its owner no longer has the rights that it needs.'),
  })[cause];

/** The server's own words stay where they say more than the cause does. */
export function runReason({ cause, reason, userId }: Pick<Run, 'cause' | 'reason'> & Partial<Run>): string | null {
  switch (cause) {
    case 'late':
      return t('No scheduler was at work at its time.');
    case 'busy':
      return t('Another run of this schedule was still going.');
    case 'no_rights':
      return userId ? reason && serverText(reason) : pauseReason(cause);
    case 'cancelled':
      return t('A person stopped it.');
    case 'session_deleted':
      return t('Its session was deleted before its outcome had been read.');
    case 'paused':
      return t('The trigger was paused.');
    case 'queue_full':
      return t('The trigger’s queue was full.');
    case 'out_of_steps':
      return t('It ran out of steps.');
    default:
      return reason && serverText(reason);
  }
}

export function checkName(check: Check): string {
  switch (check.kind) {
    case 'exists':
      return t('{path} exists', check);
    case 'not_empty':
      return t('{path} is not empty', check);
    case 'contains':
      return t('{path} contains “{text}”', check);
    case 'json_field':
      return t('{path} has the JSON field {field}', check);
    case 'command':
      return t('{command} exits with 0', check);
  }
}
