import { TransitBlobs } from '@muster/blobs';
import { Envelopes } from '@muster/bus';
import {
  type Content,
  type FileDiff,
  type FolderEntry,
  type Page,
  type RequestOf,
  type Restored,
  type RunningCommand,
  runnerRpc,
  type SessionUser,
} from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { browse, listDiffs } from '@muster/workspace';
import { Controller, Inject } from '@nestjs/common';
import { Commands } from './calls/commands.ts';
import { Executor } from './calls/executor.ts';
import { Copies } from './copies/copies.ts';
import { fork } from './copies/forks.ts';
import { RunnerHooks } from './hooks.ts';
import { thisRunner } from './incarnation.ts';
import { PolledJobs } from './long-poll.ts';
import { patchOfSession, undoTurn } from './work/changes.ts';
import { discard } from './work/discard.ts';
import { getFile, putFile } from './work/files.ts';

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
  getFile(request: Request<'getFile'>): Promise<Content> {
    return getFile(this.copies, this.blobs, request);
  }

  @Serve(thisRunner, runnerRpc.putFile)
  async putFile(request: Request<'putFile'>): Promise<Record<string, never>> {
    await putFile(this.copies, this.blobs, request);
    return {};
  }

  @Serve(thisRunner, runnerRpc.listFolder)
  async listFolder({ copy, target, ...page }: Request<'listFolder'>): Promise<Page<FolderEntry>> {
    return browse((await this.copies.open(copy)).files, target, page);
  }

  @Serve(thisRunner, runnerRpc.discard)
  discard(request: Request<'discard'>): Promise<Record<string, never> | null> {
    const { commands, hooks, executor, copies } = this;
    return this.discarding.ask(request.sessionId, async () => {
      await discard({ commands, hooks, executor, copies }, request);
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
  undo(request: Request<'undo'>): Promise<Restored> {
    return undoTurn(this.copies, request);
  }

  @Serve(thisRunner, runnerRpc.patch)
  async patch(request: Request<'patch'>): Promise<Content> {
    return this.blobs.toContent(await patchOfSession(this.copies, this.executor, request));
  }

  @Serve(thisRunner, runnerRpc.fork)
  fork(request: Request<'fork'>): Promise<Restored | null> {
    return this.forking.ask(request.forkId, () => fork(request, this.copies, this.executor.saved));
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
