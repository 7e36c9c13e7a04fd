import { randomUUIDv7 } from 'node:crypto';
import { Readable } from 'node:stream';
import { Envelopes, TransitBlobs } from '@muster/bus';
import {
  type Content,
  checkPreconditions,
  type FileDiff,
  type FolderEntry,
  isConditional,
  LIMITS,
  type Page,
  Refusal,
  type RequestOf,
  type Restored,
  type RunningCommand,
  runnerRpc,
  type SessionUser,
} from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { browse, listDiffs, patchOfTurns, requireInside, undo, versionOfFile } from '@muster/workspace';
import { Controller, Inject } from '@nestjs/common';
import { Commands } from './calls/commands.ts';
import { Executor } from './calls/executor.ts';
import { Copies } from './copies/copies.ts';
import { discardWorkspace } from './copies/discard-workspace.ts';
import { fork } from './copies/forks.ts';
import { partly } from './copies/marks.ts';
import { RESET_INDEX, succeedsIn } from './copies/own-git.ts';
import { isClone } from './copies/stored-copy.ts';
import { RunnerHooks } from './hooks.ts';
import { thisRunner } from './incarnation.ts';
import { PolledJobs } from './long-poll.ts';

type Request<Name extends keyof typeof runnerRpc> = RequestOf<(typeof runnerRpc)[Name]>;

/** What people ask of a runner, through the gateway. */
@Controller()
export class WorkController {
  private readonly discarding = new PolledJobs<Record<string, never>>();
  private readonly forking = new PolledJobs<Restored>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Copies) private readonly copies: Copies,
    @Inject(Executor) private readonly executor: Executor,
    @Inject(Commands) private readonly commands: Commands,
    @Inject(RunnerHooks) private readonly hooks: RunnerHooks,
    @Inject(TransitBlobs) private readonly blobs: TransitBlobs,
  ) {}

  @Serve(thisRunner, runnerRpc.findSecrets)
  async findSecrets({ copy }: Request<'findSecrets'>): Promise<Record<string, never>> {
    await (await this.copies.open(copy)).secretFiles.scanEverywhere();
    return {};
  }

  @Serve(thisRunner, runnerRpc.getFile)
  async getFile({ copy, target }: Request<'getFile'>): Promise<Content> {
    const file = await (await this.copies.open(copy)).files.open(target);
    await using handle = file.handle;
    if (file.size > LIMITS.fileBytes)
      throw new Refusal('too_large', `${target.path} has more than ${LIMITS.fileBytes} bytes.`);
    // A command may still be adding to it.
    return await this.blobs.toContent(handle.createReadStream({ end: Math.max(file.size - 1, 0) }));
  }

  @Serve(thisRunner, runnerRpc.putFile)
  async putFile({
    copy,
    sessionId,
    target,
    content,
    preconditions = {},
  }: Request<'putFile'>): Promise<Record<string, never>> {
    const opened = await this.copies.open(copy);
    await this.copies.checkBeforeChange(copy, opened, [target]);
    // It is recorded so that a fork can go back past it.
    const upload = { sessionId, turnId: randomUUIDv7(), isUpload: true } as const;
    await opened.tracker.trackWrite(upload, [requireInside(target)], async () => {
      if (isConditional(preconditions)) checkPreconditions(preconditions, await versionOfFile(opened.files, target));
      await opened.files.write(target, this.blobs.open(content));
    });
    return {};
  }

  @Serve(thisRunner, runnerRpc.listFolder)
  async listFolder({ copy, target, ...page }: Request<'listFolder'>): Promise<Page<FolderEntry>> {
    return browse((await this.copies.open(copy)).files, target, page);
  }

  @Serve(thisRunner, runnerRpc.discard)
  discard({ sessionId, copyId, isWorkspace }: Request<'discard'>): Promise<Record<string, never> | null> {
    return this.discarding.ask(sessionId, async () => {
      for (const { callId } of this.commands.list(sessionId)) await this.commands.stop(sessionId, callId);
      for (const owner of this.hooks.processOwners) await owner.discard?.(sessionId);
      await this.executor.discard(sessionId);
      await this.copies.discard(copyId, sessionId);
      if (isWorkspace) await discardWorkspace(this.copies.services, copyId);
      return {};
    });
  }

  @Serve(thisRunner, runnerRpc.evict)
  evict({ copy, sessionId }: Request<'evict'>): Promise<Record<string, never> | null> {
    return this.discarding.ask(`${sessionId} evict`, async () => {
      if (copy.id === sessionId) await this.copies.reduce(copy);
      return {};
    });
  }

  @Serve(thisRunner, runnerRpc.listDiffs)
  async listDiffs(request: Request<'listDiffs'>): Promise<Page<FileDiff>> {
    return listDiffs(await this.copies.historyOf(request.copy, [request]), request, request);
  }

  @Serve(thisRunner, runnerRpc.undo)
  async undo(request: Request<'undo'>): Promise<Restored> {
    const { copy } = request;
    const opened = await this.copies.open(copy);
    using _held = opened.hold();
    await this.copies.checkBeforeChange(copy, opened, []);
    const outcome = await undo(opened.tracker, request);
    if (isClone(copy) && outcome.restored.includes('.git'))
      await succeedsIn(this.copies.services.confinement, opened.place, RESET_INDEX);
    const { history, marks } = opened.stored;
    if (history.recordOf(request)?.spans.some(({ isReinstall }) => isReinstall))
      await marks.write('setup', partly(await marks.read('setup')));
    return outcome;
  }

  @Serve(thisRunner, runnerRpc.patch)
  async patch({ copy, sessionId, turns }: Request<'patch'>): Promise<Content> {
    if (!isClone(copy)) {
      const history = await this.copies.historyOf(copy, turns);
      const byHand = await history.shellRecordsOf(sessionId);
      return this.blobs.toContent(Readable.from(patchOfTurns(history, turns, byHand)));
    }
    const changes = await this.copies.changesOf(copy, await this.executor.internalShell(copy, sessionId));
    return this.blobs.toContent(changes.patch());
  }

  @Serve(thisRunner, runnerRpc.fork)
  fork(request: Request<'fork'>): Promise<Restored | null> {
    const saved = { from: this.executor.savedFiles(request.sessionId), to: this.executor.savedFiles(request.forkId) };
    return this.forking.ask(request.forkId, () => fork(request, this.copies, saved));
  }

  @Serve(thisRunner, runnerRpc.listCommands)
  async listCommands({ sessionId }: Request<'listCommands'>): Promise<RunningCommand[]> {
    return this.commands.list(sessionId);
  }

  @Serve(thisRunner, runnerRpc.listSessionUsers)
  async listSessionUsers(): Promise<SessionUser[]> {
    return [this.commands, ...this.hooks.processOwners].flatMap(({ users = [] }) => users);
  }

  @Serve(thisRunner, runnerRpc.stopSessionUser)
  async stopSessionUser(user: SessionUser): Promise<Record<string, never>> {
    await Promise.all([this.commands, ...this.hooks.processOwners].map((owner) => owner.stopFor?.(user)));
    return {};
  }

  @Serve(thisRunner, runnerRpc.stopCommand)
  async stopCommand({ sessionId, callId }: Request<'stopCommand'>): Promise<Record<string, never>> {
    await this.commands.stop(sessionId, callId);
    return {};
  }
}
