import {
  type CountedRule,
  DEFAULT_ROLE,
  describeCheck,
  onlyReadsWithoutRules,
  type PauseCause,
  type Run,
  routes,
  type SavedSchedule,
  type Schedule,
} from '@muster/api';
import { type Client, visible } from '@muster/client';
import { describeMatch } from '@muster/policy';
import { describeEffect } from '../describe-effect.ts';
import { plain, printTable, warn } from '../terminal.ts';

const PAUSED: Record<PauseCause, string> = {
  person: 'paused',
  failures: 'paused after failures',
  no_rights: 'paused: its owner has no rights',
};

/** On this computer's clock. */
export const local = (time: string): string => new Date(time).toLocaleString('sv');

function nextOf({ pausedFor, nextTimes, timeZone }: Schedule, count: number): string {
  if (pausedFor) return PAUSED[pausedFor];
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return nextTimes.slice(0, count).map(local).join(', ') + (timeZone && timeZone !== here ? ` (${here})` : '');
}

export async function warnOfScheduler(client: Client): Promise<void> {
  const { alive, seenAt } = await client.call(routes.getScheduler, {});
  if (!alive)
    warn([
      `No scheduler ${seenAt ? `has been at work since ${local(seenAt)}` : 'is at work'}, so runs are being missed.`,
    ]);
}

export function printSchedules(schedules: readonly Schedule[]): void {
  const rows = schedules.map((one) => [
    one.name,
    one.description.en,
    nextOf(one, 1),
    (one.lastRun?.status ?? '') + (one.runsToDecide ? ` (${one.runsToDecide} missed to decide)` : ''),
    one.ownerName,
    one.id,
  ]);
  printTable(
    ['NAME', 'WHEN', 'NEXT', 'LAST RUN', 'OWNER', 'ID'],
    rows,
    'No schedule. Make one with `muster schedule add`.',
  );
}

export function printSaved(schedule: SavedSchedule): void {
  const { id, name, description, paused, deliverySecret } = schedule;
  console.log(plain(`Schedule ${name} (${id}): ${description.en}.`));
  console.log(paused ? `It is ${nextOf(schedule, 0)}.` : `Next: ${nextOf(schedule, 3)}`);
  if (deliverySecret) console.log(`Deliveries are signed with ${deliverySecret}, which is shown this once.`);
}

const timesOf = (schedule: Schedule): Record<string, string> => ({
  When: schedule.description.en + (schedule.cron ? `: ${schedule.cron}` : ''),
  Next: nextOf(schedule, 5),
  'Catch-up': schedule.catchUp,
});

/** `cause` is the lines that say what makes it run. */
export function printSchedule(schedule: Schedule, rules: readonly CountedRule[], cause = timesOf(schedule)): void {
  const { approvalSeconds, delivery } = schedule;
  const fields = {
    Name: `${schedule.name} (${schedule.id})`,
    Owner: schedule.ownerName,
    ...cause,
    Model: `${schedule.model ?? "its role's, or else the default"}, ${schedule.maxSteps} steps at most`,
    Role: schedule.role ?? DEFAULT_ROLE,
    Tools: schedule.tools.join(', ') || 'none',
    Rules:
      rules.map((rule) => `${describeEffect(rule)} ${describeMatch(rule)}`).join('; ') ||
      (onlyReadsWithoutRules(schedule) ? 'none, so it can only read' : 'none'),
    Asking: approvalSeconds ? `waits ${approvalSeconds} s for an approver` : 'is refused',
    Checks: schedule.checks.map(describeCheck).join('; ') || 'none',
    Delivery: delivery
      ? `${delivery.host} (${delivery.format}, ${delivery.when === 'always' ? 'always' : 'on failure'})`
      : 'none',
  };
  for (const [name, value] of Object.entries(fields)) console.log(`${name.padEnd(9)} ${visible(value)}`);
  console.log(`\n${visible(schedule.prompt)}`);
}

const RETRY = { pending: 'Retry due at', started: 'Retried at', skipped: 'Not retried at' };

export function notesOf({ eventId, about, reason, retry, backlog, waiting, delivery, reply }: Run): string {
  return [
    about ? `${about.text}.` : eventId && `Delivery ${eventId}.`,
    reason,
    waiting && 'It waits for an approver.',
    backlog && { offered: 'To run or dismiss.', queued: 'To be made up.', dismissed: 'Dismissed.' }[backlog],
    retry && `${RETRY[retry.status]} ${local(retry.at)}${retry.status === 'skipped' ? `: ${retry.reason}` : '.'}`,
    reply?.problem && `Its answer is not posted: ${reply.problem}`,
    delivery?.problem && `Not delivered: ${delivery.problem}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function printRuns(runs: readonly Run[]): void {
  const rows = runs.map((run) => [
    local(run.dueAt),
    run.status,
    `${(run.latenessMs / 1000).toFixed(1)} s`,
    run.costUsd === null ? 'unpriced' : `$${run.costUsd}${run.unpricedCalls ? ' + unpriced' : ''}`,
    run.id,
    notesOf(run),
  ]);
  printTable(['DUE', 'STATUS', 'LATE', 'COST', 'RUN', 'NOTES'], rows, 'It has no run yet.');
}
