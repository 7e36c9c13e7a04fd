import { allowedHostsOf, messageOf, Refusal, type RequestOf, type SessionUser } from '@muster/contracts';
import { allowsCommands, type Policy } from '@muster/policy';
import type {
  Caller,
  Commands,
  Confinement,
  Copies,
  Executor,
  ProcessOwner,
  RunnerCall,
  RunnerHooks,
} from '@muster/runner-kit';
import { longPoll } from '@muster/runner-kit';
import type { Logger } from '@muster/service-kit';
import { type GitGuards, HiddenPaths } from '@muster/workspace';
import type { AgentAccess, PromptEnd, PromptStart, Segment } from '../contract/values.ts';
import type { outsideAgentsRpc } from '../rules/runner-rpc.ts';
import { Conversation } from './acp/conversation.ts';
import { Prompt } from './acp/prompt.ts';
import { checkedAgainstDenies } from './checked-commands.ts';
import { openDraftView } from './draft-view.ts';
import { type Launcher, launchOf } from './launch.ts';
import { OwnChanges } from './own-changes.ts';

type Request = RequestOf<typeof outsideAgentsRpc.readSegment>;

/** Beyond the time that a person has for a decision. */
const UNREAD_MS = 60 * 60_000;
const LOST: Segment = { text: '', reasoning: '', end: { finish: 'lost' } };

/** The rules that its command would be checked against have gone with its prompt. */
const GONE: Caller = {
  aroundCommands: () => async () => {
    throw new Refusal('conflict', 'The command was not run: the agent that asked for it is no longer waiting.');
  },
  receive() {},
};

interface Running {
  conversation: Conversation;
  own: OwnChanges | undefined;
  access: AgentAccess;
  /** All that its sandbox was made from. */
  terms: string;
}

interface Session {
  /** The prompts that have been begun. None is begun twice. */
  begun: Set<string>;
  prompt?: Prompt;
  /** That prompt's. */
  policy?: Policy;
  running?: Running | undefined;
  timer?: NodeJS.Timeout;
}

interface Services extends Launcher {
  confinement: Confinement;
  logger: Logger;
  guards: GitGuards;
  copies: Copies;
  hooks: RunnerHooks;
  commands: Commands;
  saved: Executor['saved'];
}

const policyOf = ({ policy }: PromptStart): Policy => ({ ...policy, tools: null });

/** A command could then make any change, and nobody would be asked. */
const isUnrestricted = (policy: Policy): boolean =>
  allowsCommands(policy) &&
  !policy.reviewEdits &&
  policy.rules.every(({ effect, command, group }) => effect === 'allow' || command || group);

/** The outside agents' processes: one for each session, from its first message until it is idle. */
export class OutsideAgents implements ProcessOwner {
  private readonly sessions = new Map<string, Session>();

  constructor(
    private readonly services: Services,
    private readonly limits: { processes: number; idleMs: number },
  ) {}

  /** Null if there is nothing new yet. */
  async read(request: Request): Promise<Segment | null> {
    const { sessionId, promptId, start, copy } = request;
    const { saved } = this.services;
    if (start) await saved.fetch(request);
    const session = this.sessions.get(sessionId) ?? { begun: new Set() };
    this.sessions.set(sessionId, session);
    if (start && !session.begun.has(promptId)) this.begin(session, request, start);
    const { prompt } = session;
    if (prompt?.id !== promptId) return LOST;
    const segment = await longPoll(prompt.read(request));
    this.stopAfter(session, prompt.isOver ? this.limits.idleMs : copy.settings.approvalSeconds * 1000 + UNREAD_MS);
    await saved.store(sessionId);
    return segment === undefined ? LOST : segment;
  }

  /** The agent that waits for this call, if one does. */
  callerOf({ sessionId, callId, hasCaller }: RunnerCall): Caller | undefined {
    const { prompt, policy } = this.sessions.get(sessionId) ?? {};
    if (!prompt?.awaits(callId) || !policy) return hasCaller && GONE;
    const { confinement, saved } = this.services;
    return {
      aroundCommands: (copy) =>
        checkedAgainstDenies({ confinement, copy, sessionId, policy, saved: saved.of(sessionId) }),
      receive: (output) => prompt.performed(callId, output),
    };
  }

  async discard(sessionId: string): Promise<void> {
    const session = this.sessions.get(sessionId);
    this.sessions.delete(sessionId);
    if (session) await this.stop(session);
  }

  get users(): SessionUser[] {
    return [...this.sessions].flatMap(([sessionId, { running }]) =>
      running ? { sessionId, userId: running.access.userId } : [],
    );
  }

  async stopFor({ sessionId, userId }: SessionUser): Promise<void> {
    const session = this.sessions.get(sessionId);
    if (session?.running?.access.userId === userId) await this.stop(session);
  }

  async stopAll(which: (access: AgentAccess) => boolean = () => true): Promise<void> {
    const sessions = [...this.sessions.values()].filter(({ running }) => running && which(running.access));
    await Promise.all(sessions.map((session) => this.stop(session)));
  }

  private begin(session: Session, request: Request, start: PromptStart): void {
    const prompt = new Prompt(request.promptId);
    const isBusy = session.prompt?.isOver === false;
    session.prompt?.cancel();
    session.begun.add(prompt.id);
    session.prompt = prompt;
    session.policy = policyOf(start);
    clearTimeout(session.timer);
    const answer = async (): Promise<PromptEnd> => {
      const { conversation, own } = await this.runningFor(session, request, start, isBusy);
      const ask = (news = ''): Promise<PromptEnd> => conversation.answer(prompt, { ...start, text: news + start.text });
      const work = (): Promise<PromptEnd> => own?.during(prompt, policyOf(start), ask) ?? ask();
      if (start.readOnly) return work();
      const opened = await this.services.copies.open(request.copy);
      await this.services.copies.checkBeforeChange(request.copy, opened, []);
      return opened.tracker.trackCommand(request, work);
    };
    if (request.cancel) return prompt.end({ finish: 'cancelled' });
    const { source } = request.copy;
    void answer()
      // The agent goes on running after its answer, so no sandbox has ended.
      .finally(() => source.kind === 'folder' && this.services.guards.check(source.path))
      .finally(() => Promise.allSettled([this.services.shared.sync(start.access)]))
      .catch((error): PromptEnd => ({ finish: 'error', problem: messageOf(error) }))
      .then((end) => prompt.end(end));
  }

  private async runningFor(
    session: Session,
    { copy, sessionId }: Request,
    start: PromptStart,
    isBusy: boolean,
  ): Promise<Running> {
    const { guests, commands, saved } = this.services;
    const { access, withheld, readOnly } = start;
    const terms = JSON.stringify([
      access,
      withheld,
      readOnly,
      isUnrestricted(policyOf(start)),
      copy.generation,
      allowedHostsOf(copy.settings),
      copy.settings.toolchains,
    ]);
    if (!isBusy && session.running?.terms === terms && session.running.conversation.isAlive) return session.running;
    const folder = await guests.workspaceOf(copy);
    await this.stop(session);
    this.makeRoom();
    const own = readOnly ? undefined : await this.ownChangesIn(copy, sessionId);
    const launch = launchOf(this.services, access, {
      copy,
      withheld,
      readOnly: readOnly || (!own && !isUnrestricted(policyOf(start))),
      account: sessionId,
      view: own?.view.place,
      saved: saved.of(sessionId).made(),
      inEnvironment: true,
    });
    const conversation = new Conversation(
      launch,
      folder,
      // It is refused only if the command has ended already.
      (callId) => void commands.stop(sessionId, callId).catch(() => {}),
      own,
    );
    session.running = { conversation, own, access, terms };
    return session.running;
  }

  /** Undefined where no overlay can be mounted on the copy. */
  private async ownChangesIn(placed: Request['copy'], sessionId: string): Promise<OwnChanges | undefined> {
    const { copies, confinement, hooks, logger, saved } = this.services;
    const copy = await copies.open(placed);
    const view = await openDraftView(confinement, copy, sessionId).catch((err) =>
      logger.warn({ sessionId, err }, 'no overlay could be mounted, so the outside agent must write through Muster'),
    );
    const { files } = copy;
    const findImported = (): Promise<(path: string) => boolean> =>
      hooks.protectedFiles({ files, hidden: new HiddenPaths(files, placed.settings) }, []);
    return view ? new OwnChanges(view, files, saved.of(sessionId), findImported) : undefined;
  }

  private makeRoom(): void {
    const alive = [...this.sessions.values()].filter(({ running }) => running?.conversation.isAlive);
    if (alive.length < this.limits.processes) return;
    const idle = alive.find(({ prompt }) => prompt?.isOver);
    if (!idle)
      throw new Error(`${alive.length} outside agents are at work, which is the limit (MUSTER_RUNNER_AGENTS).`);
    void this.stop(idle);
  }

  private stopAfter(session: Session, ms: number): void {
    clearTimeout(session.timer);
    session.timer = setTimeout(() => void this.stop(session), Math.min(ms, 2 ** 31 - 1)).unref();
  }

  private async stop(session: Session): Promise<void> {
    const { running } = session;
    session.running = undefined;
    await running?.conversation.stop();
    await running?.own?.close();
  }
}
