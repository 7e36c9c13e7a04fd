import type { RunCause } from '../contract/run-values.ts';
import type { CatchUp, Schedule } from '../contract/schedules.ts';
import { BACKLOG } from './due.ts';

export const NOT_STARTED = {
  late: 'No scheduler got to it in time.',
  busy: 'Another run of this schedule was still going.',
  no_rights: 'Its owner no longer has the rights that it needs.',
} satisfies Partial<Record<RunCause, string>>;

/** Without `catchUp`, none is made up or offered. */
export function describeMissed(name: string, total: number, catchUp: CatchUp | undefined): string {
  const missed = `Schedule ${name} missed ${total === 1 ? '1 run' : `${total} runs`}.`;
  if (!catchUp) return missed;
  const count = Math.min(total, BACKLOG[catchUp].count);
  const which = count === total ? (total === 1 ? 'It' : 'They') : `The latest${count === 1 ? '' : ` ${count}`}`;
  const fate = catchUp === 'none' ? 'can be run or dismissed' : 'will be made up';
  return `${missed} ${which} ${fate}.`;
}

export const isTrigger = ({ kind }: Pick<Schedule, 'kind'>): boolean => kind !== 'timer';

/** Its owner could have anyone's account say anything, and so act as them. */
export const needsAdmin = ({ kind }: Pick<Schedule, 'kind'>): boolean => kind !== 'timer' && kind !== 'webhook';

/** For a column of text. A reason may quote a model, a provider or a stranger. */
export const storable = (text: string): string => text.toWellFormed().replace(/\p{Cc}+/gu, ' ');

export function describeEnd(schedule: Pick<Schedule, 'kind' | 'name'>, status: string, reason: string | null): string {
  const run = `A run of ${isTrigger(schedule) ? 'trigger' : 'schedule'} ${schedule.name}`;
  if (status === 'done') return `${run} is done.`;
  return `${run} ${status === 'blocked' ? 'was blocked' : 'failed'}: ${reason}`;
}

export const retryPrompt = (reason: string): string =>
  `[Muster] The first try failed: ${reason}\nThis is the second and last. Finish the task above, and do not repeat what is already done.`;
