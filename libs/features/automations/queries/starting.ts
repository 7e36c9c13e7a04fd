import { randomBytes, randomUUIDv7 } from 'node:crypto';
import { modelReplaced, NO_INTENT, Refusal, refuseArchived, UNTUNED, type Workspace } from '@muster/contracts';
import {
  allRoles,
  appendInput,
  choiceIn,
  createSession,
  findSsoDeadline,
  findUser,
  findWorkspaceFor,
} from '@muster/db';
import { termsForTurn } from '@muster/features/models/queries';
import { covers, workspaceRight } from '@muster/policy';
import type { RunTrigger } from '../contract/run-values.ts';
import { GRACE_MS } from '../rules/due.ts';
import { isTrigger, NOT_STARTED, needsAdmin, retryPrompt, storable } from '../rules/messages.ts';
import { failedFor } from '../rules/outcome.ts';
import { messageFor, type Task } from '../rules/task.ts';
import { addRun } from './due-times.ts';
import { endRun, isBusy } from './ending.ts';
import type { LockedSchedule, RunRow } from './locked-schedule.ts';
import { notifyOfRunEnd, pause } from './notifications.ts';
import { sessionOfThread } from './threads.ts';

/** The schedule's workspace, if the user may work there as of now. */
export async function workspaceFor({ tx, schedule }: LockedSchedule, userId: string): Promise<Workspace | undefined> {
  const user = await findUser(tx, userId);
  const workspace = await findWorkspaceFor(tx, schedule.workspaceId, userId);
  const mayWork =
    user &&
    workspace &&
    (user.role === 'admin' || userId !== schedule.userId || !needsAdmin(schedule)) &&
    covers(workspaceRight({ userId, role: user.role, membership: workspace.membership }), 'write') &&
    !(await findSsoDeadline(tx, userId)).isOverdue;
  return mayWork ? workspace : undefined;
}

export async function requireUnarchived({ tx, schedule }: LockedSchedule): Promise<void> {
  const workspace = await findWorkspaceFor(tx, schedule.workspaceId, schedule.userId);
  if (workspace) refuseArchived(workspace);
}

/** If its owner may not work there, the schedule is paused. */
export async function workspaceOfOwner(locked: LockedSchedule): Promise<Workspace | undefined> {
  const workspace = await workspaceFor(locked, locked.schedule.userId);
  if (!workspace) await pause(locked, 'no_rights', NOT_STARTED.no_rights);
  return workspace;
}

/** The one gate of timer, "run now", catch-up and retry. */
async function checkCanStart(locked: LockedSchedule): Promise<Workspace | 'busy' | 'no_rights'> {
  if (await isBusy(locked)) return 'busy';
  return (await workspaceOfOwner(locked)) ?? 'no_rights';
}

const settingsOf = ({ schedule: { model, maxSteps, role, mode } }: LockedSchedule) => ({
  ...UNTUNED,
  model,
  maxSteps,
  role,
  mode,
});

/** Returns its id. */
export async function createRunSession(locked: LockedSchedule, run: RunRow, task: Task): Promise<string> {
  const { tx, schedule } = locked;
  const session = await createSession(tx, {
    ...settingsOf(locked),
    workspaceId: schedule.workspaceId,
    userId: run.userId ?? schedule.userId,
    // What a person has asked for is listed among their own sessions.
    scheduleId: run.userId ? null : schedule.id,
    title: task.title ? storable(task.title) : schedule.name,
    ref: task.ref,
    visibility: task.isPrivate ? 'private' : 'workspace',
  });
  return session.id;
}

/** The run, its session and its turn are written together, so no crash leaves one without the others. */
async function sendTurn(
  locked: LockedSchedule,
  run: RunRow,
  workspace: Workspace,
  text: string,
  task: Task = {},
): Promise<RunRow> {
  const { tx, schedule } = locked;
  const { id: scheduleId, name, maxSteps, approvalSeconds, checks } = schedule;
  const userId = run.userId ?? schedule.userId;
  const settings = settingsOf(locked);
  const chosen = await termsForTurn(
    tx,
    { session: settings, workspaceModels: workspace },
    { choice: await choiceIn(tx, workspace), roles: await allRoles(tx) },
  ).catch((error) => (error instanceof Refusal ? error : Promise.reject(error)));
  if (chosen instanceof Refusal) return endRun(locked, run, failedFor('no_model', chosen.message));

  const { replaced, ...models } = chosen;
  const turnId = randomUUIDv7();
  const toolsOff = schedule.tools.filter((tool) => workspace.tools?.includes(tool) === false);
  const sessionId = run.sessionId ?? (await createRunSession(locked, run, task));
  const queued = await appendInput(tx, sessionId, {
    type: 'turn.queued',
    turnId,
    userId,
    text,
    // Memory and knowledge are recalled by this, so a payload does not choose what its run is told.
    ...(isTrigger(schedule) && { typed: task.request || schedule.prompt }),
    attachments: task.sessionId === sessionId ? task.attachments : undefined,
    whenBusy: 'queue',
    mode: settings.mode,
    maxSteps,
    ...models,
    priority: run.trigger === 'manual' ? 'normal' : 'background',
    // The prompt's wording grants nothing: only rules do.
    intent: NO_INTENT,
    tools: schedule.tools.filter((tool) => !toolsOff.includes(tool)),
    programs: workspace.programs,
    run: {
      id: run.id,
      scheduleId,
      name,
      dueAt: run.dueAt,
      approvalSeconds,
      checks,
      toolsOff,
      ...(isTrigger(schedule) && { isTriggered: true }),
      ...(run.userId && { isAsked: true }),
    },
  });
  const appended = [
    queued,
    ...(replaced ? [await appendInput(tx, sessionId, modelReplaced(turnId, replaced, models.model))] : []),
  ];
  const latenessMs = run.trigger === 'timer' && !run.retryStatus ? run.latenessMs : undefined;
  locked.events.push({ kind: 'started', runId: run.id, sessionId, latenessMs, appended });
  return locked.changeRun(run, {
    status: 'running',
    cause: null,
    reason: null,
    endedAt: null,
    findings: null,
    sessionId,
    turnId,
  });
}

/** Begins a run that has its row, or marks it as skipped with the reason. */
export async function start(locked: LockedSchedule, run: RunRow, trigger: RunTrigger): Promise<RunRow> {
  const passed = await checkCanStart(locked);
  if (typeof passed === 'string') {
    locked.events.push({ kind: 'ended', runId: run.id, status: 'skipped', cause: passed, count: 1 });
    // An offer stands, so that it can be taken up once the other run has ended.
    const backlog = run.backlog === 'queued' ? null : run.backlog;
    return locked.changeRun(run, { status: 'skipped', cause: passed, reason: NOT_STARTED[passed], backlog });
  }
  return begin(locked, run, trigger, passed);
}

/** For a run that has room, and whose schedule's owner may work in `workspace`. */
export async function begin(
  locked: LockedSchedule,
  run: RunRow,
  trigger: RunTrigger,
  workspace: Workspace,
): Promise<RunRow> {
  const latenessMs = Math.max(locked.now - Date.parse(run.dueAt), 0);
  const task: Task = JSON.parse(run.payload ?? '{}');
  const earlier = await sessionOfThread(locked, run, task);
  const begun = await locked.changeRun(run, {
    trigger,
    latenessMs,
    startedAt: locked.at(),
    backlog: null,
    payload: null,
  });
  if (run.userId && !(await workspaceFor(locked, run.userId)))
    return endRun(locked, begun, failedFor('no_rights', 'The person who asked may not work in the workspace.'));
  const prompt = earlier?.hasPrompt ? undefined : locked.schedule.prompt;
  const text = messageFor(prompt, task, randomBytes(8).toString('hex'));
  return sendTurn(locked, { ...begun, sessionId: earlier?.id ?? begun.sessionId }, workspace, text, task);
}

/** Undefined if that due time has its row already. */
export async function startNew(locked: LockedSchedule, due: number, trigger: RunTrigger): Promise<RunRow | undefined> {
  const run = await addRun(locked, due, trigger);
  return run && start(locked, run, trigger);
}

async function whereToRetry(
  locked: LockedSchedule,
  { sessionId, turnId, retryAt }: RunRow,
): Promise<Workspace | string> {
  if (locked.now - Date.parse(retryAt ?? '') > GRACE_MS) return 'No scheduler took it up in time.';
  const passed = await checkCanStart(locked);
  if (typeof passed === 'string') return NOT_STARTED[passed];
  if (locked.schedule.pausedFor) return 'The schedule had been paused.';
  if (!sessionId) return passed;
  const session = await locked.tx
    .selectFrom('sessions')
    .select('lastTurn')
    .where('id', '=', sessionId)
    .forNoKeyUpdate()
    .executeTakeFirst();
  if (!session) return 'Its session had been deleted.';
  return session.lastTurn === turnId ? passed : 'A person had gone on in its session.';
}

export async function retry(locked: LockedSchedule, run: RunRow): Promise<void> {
  const where = await whereToRetry(locked, run);
  if (typeof where === 'string')
    return notifyOfRunEnd(
      locked,
      await locked.changeRun(run, { retryStatus: 'skipped', retryAt: locked.at(), retryReason: where }),
    );
  const text = run.sessionId ? retryPrompt(run.reason ?? '') : locked.schedule.prompt;
  await sendTurn(locked, await locked.changeRun(run, { retryStatus: 'started', retryAt: locked.at() }), where, text);
}
