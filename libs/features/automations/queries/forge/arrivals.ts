import type { Db, Policies } from '@muster/db';
import type { PullFollower } from '@muster/features/workspaces/queries';
import type { ForgeClient, ForgeEvent, Issue, Pull } from '@muster/forges';
import type { Masker } from '@muster/secrets';
import { ForgeEventName, type ForgeSettings, TRIGGER_LIMITS } from '../../contract/triggers.ts';
import { type Admission, filtered } from '../../rules/payload.ts';
import { identify } from '../linked-accounts.ts';
import type { LockedSchedule } from '../locked-schedule.ts';
import { type Arrival, admitFor, isTaken } from '../receiving.ts';
import type { Receiver } from '../triggers.ts';
import { CAUSES, describeEvent, noteFor } from './causes.ts';
import { oweReply } from './replies.ts';

export interface ForgeTrigger {
  db: Db;
  policies: Policies;
  forge: ForgeClient;
  receiver: Receiver;
  settings: ForgeSettings;
  followers: readonly PullFollower[];
}

type Judged = Omit<Arrival, 'trigger' | 'eventId'>;

/** Several checks fail for one mistake, and one run sees them all. */
export const idOf = (event: ForgeEvent): string =>
  event.kind === 'check_failed' ? `checks of #${event.subject.number} at ${event.commit}` : event.id;

const threadOf = ({ subject }: ForgeEvent): string => `${subject.kind} ${subject.number}`;

/** It is masked before it is cut, since half a secret would not be found. */
function clipped(whole: string, masker: Masker): string {
  const text = masker.mask(whole);
  return text.length > TRIGGER_LIMITS.forgeTextChars
    ? `${text.slice(0, TRIGGER_LIMITS.forgeTextChars).toWellFormed()}\n[The rest is cut.]`
    : text;
}

/** What the filter judges and the model reads. It is the same for every forge, and for a webhook and a poll. */
function payloadOf(event: ForgeEvent, cause: ForgeEventName, subject: Issue | Pull, masker: Masker): string {
  const payload = {
    event: cause,
    sender: event.actor.login,
    [event.subject.kind]: { ...subject, author: subject.author.login, body: clipped(subject.body, masker) },
    ...(event.kind === 'comment' && { threadId: event.threadId }),
    ...(event.kind === 'review' && { verdict: event.verdict }),
    ...(event.kind === 'check_failed' && {
      check: { name: event.check.name, summary: clipped(event.check.summary, masker) },
    }),
  };
  return JSON.stringify(payload, null, 1);
}

/** A fix that fails again would otherwise start the next run, for ever. A person's request begins the count anew. */
async function hasFailedTooOften({ db, receiver }: ForgeTrigger, thread: string): Promise<boolean> {
  const last = await db
    .selectFrom('runs')
    .select('userId')
    .where((eb) => eb.and({ scheduleId: receiver.scheduleId, thread }))
    .where('sessionId', 'is not', null)
    .orderBy('startedAt', 'desc')
    .limit(TRIGGER_LIMITS.failedChecksInARow)
    .execute();
  return last.filter(({ userId }) => !userId).length === TRIGGER_LIMITS.failedChecksInARow;
}

async function whyNot(trigger: ForgeTrigger, event: ForgeEvent, subject: Issue | Pull): Promise<Admission | undefined> {
  if (event.kind !== 'check_failed') return undefined;
  if (!('head' in subject) || subject.state !== 'open' || subject.head !== event.commit)
    return filtered('The pull request is closed, or has a newer commit.');
  if (await hasFailedTooOften(trigger, threadOf(event)))
    return filtered(
      `Its checks have started ${TRIGGER_LIMITS.failedChecksInARow} runs in a row. They start more once a person has asked for one.`,
    );
  return undefined;
}

/** These bring no words beyond the issue's own, so they all ask for the same. An event's id begins with its kind. */
const HANDOVERS: readonly string[] = ['opened', 'assigned', 'labeled'];

/** An issue is often opened with a mention, a label and an assignee at once. */
async function whyHandedOver({ runs }: LockedSchedule, event: ForgeEvent): Promise<Admission | undefined> {
  if (!HANDOVERS.includes(event.kind)) return undefined;
  const open = await runs.where('thread', '=', threadOf(event)).where('status', 'in', ['queued', 'running']).execute();
  return open.some(({ eventId }) => HANDOVERS.some((kind) => eventId?.startsWith(`${kind}:`)))
    ? filtered('It has been handed to Muster already, and that run has not ended.')
    : undefined;
}

async function pusherOf(
  { followers, receiver, forge }: ForgeTrigger,
  event: ForgeEvent,
): ReturnType<PullFollower['sessionFor']> {
  for (const follower of followers) {
    const session = await follower.sessionFor(receiver.workspaceId, forge, event);
    if (session) return session;
  }
  return undefined;
}

async function toRun(
  trigger: ForgeTrigger,
  event: ForgeEvent,
  cause: ForgeEventName,
  userId: string | undefined,
): Promise<Judged> {
  const { policies, forge, receiver } = trigger;
  const { workspaceId } = receiver;
  const { kind, number } = event.subject;
  const pushing = kind === 'pull' ? await pusherOf(trigger, event) : undefined;
  if (pushing?.takesEventUp)
    return { admission: filtered('A session follows this pull request, and takes that up itself.') };

  const subject = await (kind === 'pull' ? forge.pull(number) : forge.issue(number));
  const about = { text: describeEvent(event, cause), url: subject.url };
  const masker = await policies.masker({ workspaceId, userId: userId ?? receiver.userId });
  const admission =
    (await whyNot(trigger, event, subject)) ??
    (await admitFor(policies, receiver, Buffer.from(payloadOf(event, cause, subject, masker))));
  if (admission.status !== 'queued') return { about, admission };

  const task = {
    ...admission.task,
    note: noteFor(event, cause, subject),
    request: cause === 'mention' && 'body' in event ? clipped(event.body, masker) : undefined,
    title: masker.mask(`#${number} ${subject.title}`),
    // After a squash, a merged pull request's commits are on no branch, and a new one would bring them again.
    ref: 'ref' in subject && subject.state !== 'merged' ? subject.ref : undefined,
    sessionId: pushing?.sessionId,
  };
  // A review comes from a session of its own, which has not read the author's reasons.
  if (cause === 'pull_request') return { about, admission: { ...admission, task } };
  return {
    about,
    admission: { ...admission, task },
    userId,
    thread: threadOf(event),
    whyNeedless: (locked) => whyHandedOver(locked, event),
    onStored: async (tx, runId, { status }) => status === 'queued' && oweReply(tx, runId, event, userId !== undefined),
  };
}

async function judge(trigger: ForgeTrigger, event: ForgeEvent): Promise<Judged> {
  const { db, forge, settings } = trigger;
  if ('isOwn' in event && event.isOwn) return { admission: filtered('Muster wrote it.') };
  let admission = filtered('It is none of the events that this trigger runs for.');
  const causes = ForgeEventName.options.filter(
    (name) => settings.events.includes(name) && CAUSES[name].holds(event, settings),
  );
  for (const cause of causes) {
    if (!CAUSES[cause].isPersons) return toRun(trigger, event, cause, undefined);
    const sender = { site: forge.site, accountId: event.actor.id, login: event.actor.login, isInPublic: true };
    const known = await identify(db, sender, cause === 'mention' && 'body' in event ? event.body : '');
    if ('userId' in known) return toRun(trigger, event, cause, known.userId);
    if (known.status === 'done')
      return { admission: known, onStored: (tx, runId) => oweReply(tx, runId, event, false) };
    admission = known;
  }
  return { admission };
}

/** What becomes of one event. It throws if the forge cannot be asked, and the next poll then finds the event again. */
export async function arrivalOf(trigger: ForgeTrigger, event: ForgeEvent): Promise<Arrival> {
  const eventId = idOf(event);
  const judged = (await isTaken(trigger.db, trigger.receiver.scheduleId, eventId))
    ? { admission: filtered('It is a repeat.') }
    : await judge(trigger, event);
  return { trigger: 'event', eventId, about: { text: describeEvent(event), url: null }, ...judged };
}
