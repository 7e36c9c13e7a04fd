import type { Readable } from 'node:stream';
import type { TransitBlobs } from '@muster/blobs';
import { type Answered, type Envelopes, type RunnerClient, subjects } from '@muster/bus';
import {
  anyRunnerRpc,
  type Content,
  type Examination,
  type Inspection,
  type PathUse,
  type PlacedCopy,
  type Preconditions,
  Refusal,
  type Rpc,
  runnerRpc,
  type Source,
  type SourceAccess,
  type Target,
  type Workspace,
} from '@muster/contracts';
import { type Db, openCredential, type Sealer, type StoredCopy, sourceRowOf, withOpenCredential } from '@muster/db';
import { isInsideGit } from '@muster/policy';
import type { StreamableFile } from '@nestjs/common';
import type { z } from 'zod';
import { asDownload } from './http/download.ts';

// Long enough for a runner that died to be found dead, and for the copy to move.
const FIND_RUNNER_MS = 20_000;
const WORK_MS = 30_000;

/** The gateway never touches a working copy. It asks the runner that has it. */
export class WorkingCopies {
  constructor(
    private readonly db: Db,
    private readonly runners: RunnerClient,
    private readonly envelopes: Envelopes,
    private readonly sealer: Sealer,
    private readonly blobs: TransitBlobs,
  ) {}

  /** A runner tries the source now, so that a mistake is not first found in the middle of a turn. */
  async checkSource(access: SourceAccess): Promise<Source> {
    const { source, credential } = access;
    if (credential && source.kind !== 'git')
      throw new Refusal('invalid_request', 'gitCredential: only a git workspace has one.');
    if (source.kind === 'empty') return source;
    return source.kind === 'git'
      ? this.askAny(anyRunnerRpc.checkSource, access)
      : this.askEach(runnerRpc.checkFolder, access);
  }

  async checkRef({ id, source, forgeUrl }: Workspace, ref: string): Promise<void> {
    if (source.kind !== 'git') throw new Refusal('invalid_request', 'ref: only a session of a git workspace has one.');
    const { trusted, sealedCredential } = await sourceRowOf(this.db, id);
    await this.checkSource({
      source: { ...source, ref },
      trusted,
      credential: openCredential(this.sealer, id, sealedCredential),
      settings: { forgeUrl },
    });
  }

  /** What people upload is parsed by a runner, which holds no secret and cannot reach the database. */
  examine(blob: string, path: string, encoding: string | undefined): Promise<Examination> {
    return this.askAny(anyRunnerRpc.examineUpload, { blob, path, encoding });
  }

  async checkToolchains(names: readonly string[] = []): Promise<void> {
    const known = names.length ? (await this.askAny(anyRunnerRpc.listToolchains, {})).map(({ name }) => name) : [];
    const unknown = names.find((name) => !known.includes(name));
    if (unknown)
      throw new Refusal(
        'invalid_request',
        `toolchains: there is no ${unknown}. ${known.length ? `There is: ${known.join(', ')}.` : 'An admin adds them.'}`,
      );
  }

  askAny<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
  ): Promise<z.output<Reply>> {
    return this.envelopes.request(subjects.anyRunner(rpc), rpc, request, WORK_MS);
  }

  /** For a request about a folder of some runner's host. */
  askEach<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
  ): Promise<z.output<Reply>> {
    return this.runners.askUntilAccepted(rpc, request, WORK_MS);
  }

  /** For a request about what each runner has on its own disk. */
  tellEvery<Request extends z.ZodType>(rpc: Rpc<Request>, request: z.output<Request>): Promise<void> {
    const signal = AbortSignal.timeout(WORK_MS);
    return this.runners.tellEvery(rpc, request, signal).catch((error) => {
      if (!signal.aborted) throw error;
      throw new Refusal('unavailable', 'Not every tool-runner has answered. Try again shortly.');
    });
  }

  /** A person's path, which must be in the workspace. */
  async find(stored: StoredCopy, path: string): Promise<Answered<unknown> & { target: Target }> {
    const place = await this.locate(stored, [{ path, use: 'read' }], true);
    const [target] = place.reply.targets;
    if (!target || target.resolved === null)
      throw new Refusal('invalid_request', `path: ${path} is outside the workspace.`);
    return { ...place, target };
  }

  async put(
    stored: StoredCopy & { session: { id: string } },
    path: string,
    bytes: AsyncIterable<Uint8Array>,
    { overwrite = true, preconditions }: { overwrite?: boolean; preconditions?: Preconditions },
  ): Promise<void> {
    const content = await this.blobs.toContent(bytes);
    try {
      const { target, ...place } = await this.find(stored, path);
      // The gate binds a session's model, and not its people. But the host's git would obey what is written there.
      if (isInsideGit(target.resolved ?? ''))
        throw new Refusal('forbidden', `${path} is inside .git, which only git may change.`);
      if (!overwrite && target.found !== 'nothing')
        throw new Refusal('conflict', `${path} is already in the workspace. Give another path, or overwrite.`);
      await this.ask(place, runnerRpc.putFile, (copy) => ({
        copy,
        sessionId: stored.session.id,
        target,
        content,
        preconditions,
      }));
    } finally {
      await this.blobs.discard(content);
    }
  }

  /** Waits for a live runner to have the copy ready, and asks what it finds at the paths. */
  locate(
    stored: StoredCopy,
    uses: PathUse[] = [],
    isCommand = false,
    call: { sessionId?: string; losing?: string[] | undefined } = {},
  ): Promise<Answered<Inspection>> {
    return this.poll(stored, runnerRpc.inspect, (copy) => ({ copy, uses, isCommand, ...call }));
  }

  /** Waits for a live runner to have the copy, which need not be on disk. */
  runnerOf(stored: StoredCopy): Promise<Answered<unknown>> {
    return this.poll(stored, runnerRpc.locate, () => ({}));
  }

  /** Repeats a request that is safe to repeat until it has its answer. */
  poll<Request extends z.ZodType, Reply extends z.ZodType>(
    stored: StoredCopy,
    rpc: Rpc<Request, Reply>,
    request: (copy: PlacedCopy) => z.output<Request>,
    timeoutMs = FIND_RUNNER_MS,
  ): Promise<Answered<NonNullable<z.output<Reply>>>> {
    const signal = AbortSignal.timeout(timeoutMs);
    return this.runners.askAbout(withOpenCredential(stored, this.sealer), rpc, request, signal).catch((error) => {
      if (!signal.aborted) throw error;
      throw new Refusal('unavailable', 'No tool-runner has the working copy ready. Try again shortly.');
    });
  }

  /** Sends one request, once. */
  async ask<Request extends z.ZodType, Reply extends z.ZodType>(
    where: StoredCopy | Answered<unknown>,
    rpc: Rpc<Request, Reply>,
    request: (copy: PlacedCopy) => z.output<Request>,
    timeoutMs = WORK_MS,
  ): Promise<z.output<Reply>> {
    const { runner, copy } = 'runner' in where ? where : await this.locate(where);
    return this.runners.askOnce(runner, rpc, request(copy), timeoutMs);
  }

  /** `check` may read the content first, and refuse it. */
  async download(
    content: Content,
    check: (open: () => Readable) => Promise<void>,
    name?: string,
  ): Promise<StreamableFile> {
    const discard = (): Promise<void> => this.blobs.discard(content);
    try {
      await check(() => this.blobs.stream(content));
      return asDownload((await this.blobs.open(content)).once('close', discard), name);
    } catch (error) {
      await discard();
      throw error;
    }
  }
}
