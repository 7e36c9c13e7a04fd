import { BlobStoreError, withStoreRetry } from '@muster/blobs';
import type { LiveText } from '@muster/bus';
import {
  allowedHostsOf,
  type CallInCopy,
  explainShortage,
  groupOf,
  isNested,
  isScratchTarget,
  messageOf,
  type Outcome,
  type PlacedCopy,
  Refusal,
  type RunRequest,
  SET_UP,
  type Target,
  type Tier,
  toResult,
} from '@muster/contracts';
import { Masker } from '@muster/secrets';
import { Histogram, type Logger, SECONDS, spanIn, type Tracing } from '@muster/service-kit';
import {
  type LanguageServers,
  loadHandler,
  perform,
  preview,
  SeenFiles,
  type Shell,
  type ToolContext,
} from '@muster/tools';
import { type CopyFiles, type GitGuards, HiddenPaths } from '@muster/workspace';
import type { Copies } from '../copies/copies.ts';
import type { OpenCopy } from '../copies/open-copy.ts';
import {
  type CallHandler,
  type ExternalCall,
  firstAnswer,
  type RetryRule,
  type RunnerCall,
  type RunnerHooks,
} from '../hooks.ts';
import type { ScratchFolders } from '../sandbox/scratch-folders.ts';
import type { Shells } from '../sandbox/shells.ts';
import { foldersFor } from '../sandbox/user-folders.ts';
import type { LocalSavedFiles } from '../saved/local-saved-files.ts';
import type { Commands } from './commands.ts';
import { guardedCall } from './guarded-call.ts';
import { LiveOutput } from './live-output.ts';
import { targetsOf } from './targets.ts';

export interface ExecutorServices {
  copies: Copies;
  hooks: RunnerHooks;
  shells: Shells;
  guards: GitGuards;
  commands: Commands;
  languages: LanguageServers;
  live: LiveText;
  logger: Logger;
  tracing: Tracing;
  saved: LocalSavedFiles;
  scratch: ScratchFolders;
  tesseractFolder: string | undefined;
}

const UNSTORED = 'It ran, but the turn was cancelled while its output waited for the blob store.';

const toolSeconds = new Histogram({
  name: 'muster_tool_seconds',
  help: 'How long tool calls ran',
  labelNames: ['tool', 'status'],
  buckets: SECONDS,
});

interface Work extends Pick<CallHandler, 'remountsCopy' | 'keepsCopyFresh' | 'writesSharedFolders'> {
  tier: Tier;
  run(context: ToolContext, copy: OpenCopy): Promise<Outcome>;
}

type PersonInCopy = Pick<CallInCopy, 'copy' | 'sessionId' | 'userId' | 'networkOf' | 'privateTo'> &
  Pick<CallInCopy['withheld'], 'blocked' | 'frozen'>;

const pathsOf = (targets: readonly Target[]): string[] =>
  targets.filter((target) => !isScratchTarget(target)).flatMap(({ resolved }) => resolved ?? []);

/** Performs tool calls. */
export class Executor {
  /** For the calls that get no secret, which are nearly all. */
  private plainMasker = new Masker('');

  constructor(private readonly services: ExecutorServices) {}

  get saved(): LocalSavedFiles {
    return this.services.saved;
  }

  canConfine(copy: OpenCopy): boolean {
    return this.services.shells.confined.canRunIn(copy);
  }

  /** A copy's files, with a session's scratch folder. */
  filesOf({ files, place }: OpenCopy, sessionId: string | undefined): CopyFiles {
    return sessionId ? files.withScratch(this.services.scratch.of(sessionId, place)) : files;
  }

  /** Removes what a deleted session had outside its working copy. */
  async discard(sessionId: string): Promise<void> {
    await this.saved.discard(sessionId);
    await this.services.scratch.remove(sessionId);
  }

  /** Whatever goes wrong becomes the call's result. */
  async execute(request: RunRequest, cancel: AbortSignal): Promise<Outcome> {
    const { hooks, guards, live, logger, tracing } = this.services;
    const { sessionId, turnId, callId, name, trace } = request;
    const startedAt = performance.now();
    const external = firstAnswer(hooks.externalCalls, request);
    const handling = guardedCall(guards, request, external !== undefined, () => this.handle(request, external, cancel));
    const outcome = await handling.catch((err): Outcome => {
      if (!(err instanceof Refusal)) logger.error({ sessionId, turnId, callId, err }, 'a tool failed');
      return {
        result: {
          status: cancel.aborted ? 'cancelled' : 'error',
          text: messageOf(explainShortage(err)).slice(0, 10_000).toWellFormed(),
        },
      };
    });
    live.end(sessionId, callId);
    if (!request.isUnlogged) this.services.copies.keptCalls.add(request.copy.id, turnId, callId);
    const durationMs = Math.round(performance.now() - startedAt);
    const { status } = outcome.result;
    const end = Date.now();
    logger.info({ sessionId, turnId, callId, tool: name, status, durationMs }, 'tool ran');
    // A server may have thousands of tools.
    toolSeconds.observe({ tool: groupOf(name) ?? name, status }, durationMs / 1000);
    if (trace)
      tracing.record?.({
        name: `run ${name}`,
        kind: 'server',
        self: spanIn(trace, `${callId} ${request.runner}`),
        parent: trace,
        start: end - durationMs,
        end,
        attributes: { 'muster.runner.id': request.runner },
        error: status === 'ok' ? undefined : status,
      });
    return outcome;
  }

  retryRule(request: RunRequest, outcome: Outcome): RetryRule | undefined {
    const external = firstAnswer(this.services.hooks.externalCalls, request);
    return external && 'run' in external ? external.retryRule?.(outcome) : undefined;
  }

  async findTargets(call: CallInCopy): Promise<Target[]> {
    const files = this.filesOf(await this.services.copies.open(call.copy), call.sessionId);
    const context = { ...(await this.inspectionContext(call)), files };
    const tool = await this.handlerOf(call);
    // The gate has its own word on what rules and secrets keep from a call.
    const hidden = new HiddenPaths(context.files, call.copy.settings);
    const uses = await tool.findTargets(call.arguments, { ...context, hidden });
    return targetsOf(this.services.hooks, { files: context.files, settings: call.copy.settings }, uses, false);
  }

  async preview(call: CallInCopy & { targets: Target[] }): Promise<string> {
    const context = await this.inspectionContext(call, call.targets);
    const tool = await this.handlerOf(call);
    return tool.preview?.(context) ?? preview(tool, call.arguments, context);
  }

  /** For Muster's own commands, outside any call. */
  async internalShell(placed: PlacedCopy, sessionId: string): Promise<Shell> {
    return this.services.shells.of({
      copy: await this.services.copies.open(placed),
      sessionId,
      saved: this.saved.of(sessionId),
      signal: new AbortController().signal,
      blocked: [],
      frozen: [],
      allowedHosts: [],
    });
  }

  /** For what a person runs by hand: the sandbox of the session's commands, without the workspace's secrets. */
  personalShell(person: PersonInCopy, copy: OpenCopy): Shell {
    const { sessionId, userId, networkOf, blocked, frozen } = person;
    const { settings } = person.copy;
    return this.services.shells.of({
      copy,
      sessionId,
      userId,
      networkOf,
      saved: this.saved.of(sessionId),
      scratch: this.services.scratch.of(sessionId, copy.place),
      signal: new AbortController().signal,
      blocked,
      frozen,
      allowedHosts: allowedHostsOf(settings),
      folders: foldersFor(person, copy, false),
      environment: { settings, secrets: {} },
    });
  }

  /** For looking at files on a call's behalf. */
  async inspectionContext(call: CallInCopy, targets: readonly Target[] = []): Promise<ToolContext> {
    const copy = await this.services.copies.open(call.copy);
    await this.saved.fetch(call);
    await copy.secretFiles.beforeCall(call.turnId, pathsOf(targets), this.saved.of(call.sessionId));
    return this.contextFor(call, copy, targets, new AbortController().signal);
  }

  private async handlerOf(call: RunnerCall): Promise<CallHandler> {
    return this.services.hooks.handlers.get(call.name)?.(call) ?? loadHandler(call.name);
  }

  private async handle(request: RunRequest, external: ExternalCall | undefined, cancel: AbortSignal): Promise<Outcome> {
    if (request.problem) return { result: { status: 'error', text: request.problem } };
    if (external && 'refusal' in external) return { result: external.refusal };
    if (external) return this.runInCopy(request, { tier: 'exec', run: (context) => external.run(context) }, cancel);
    const tool = await this.handlerOf(request);
    const run = async (context: ToolContext, copy: OpenCopy): Promise<Outcome> => {
      const note = await this.services.copies.origins.beforeCall(request, tool.spec.tier, copy, context.signal);
      const { result, ...rest } = await this.runHandler(tool, request, context);
      return { ...rest, result: note ? { ...result, text: `[${note}]\n${result.text}` } : result };
    };
    return this.runInCopy(request, { ...tool, tier: tool.spec.tier, run }, cancel);
  }

  /** What surrounds every call: opening the copy, checking that it may be changed, and masking secrets. */
  private async runInCopy(request: RunRequest, work: Work, cancel: AbortSignal): Promise<Outcome> {
    const { copies, commands } = this.services;
    const tier = request.withheld.confined ? 'read' : work.tier;
    using listed = work.tier === 'exec' ? commands.enter(request) : undefined;
    const signal = listed ? AbortSignal.any([cancel, listed.signal]) : cancel;

    // The call may have been cancelled while its handler was loaded.
    const stopped = signal.aborted
      ? Promise.resolve()
      : new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
    const copy = await Promise.race([withStoreRetry(signal, () => copies.open(request.copy)), stopped]);
    if (!copy) return { result: { status: 'cancelled', text: 'Not run: it was cancelled.' } };
    using _held = work.remountsCopy ? undefined : copy.hold();
    if (tier !== 'read')
      await copies.checkBeforeChange(
        request.copy,
        copy,
        request.targets,
        work.keepsCopyFresh,
        this.filesOf(copy, request.sessionId),
      );

    const isForeign =
      Object.keys(request.secrets ?? {}).length > 0 && (await copies.marks(request.copy.id).has('foreign'));
    const call = isForeign ? { ...request, secrets: {} } : request;
    const usual = this.contextFor(call, copy, request.targets, signal, work.writesSharedFolders);
    using live = new LiveOutput({
      lookForSecrets: () => copy.secretFiles.scanEverywhere(),
      send: (text) => usual.show(usual.masker().maskKnown(text)),
    });
    const context = { ...usual, family: request.family, show: (text: string) => live.add(text) };
    const named = pathsOf(request.targets);
    await withStoreRetry(signal, async () => {
      await this.saved.fetch(request);
      await copy.secretFiles.beforeCall(request.turnId, named, this.saved.of(request.sessionId));
    });
    const outcome = await work.run(context, copy);
    await withStoreRetry(cancel, async () => {
      if (tier === 'exec') await copy.secretFiles.scanEverywhere();
      else if (tier === 'write') await copy.secretFiles.scanPaths(named);
      await this.saved.store(request.sessionId, outcome.result);
    }).catch((error) => Promise.reject(error instanceof BlobStoreError ? new Refusal('unavailable', UNSTORED) : error));
    return { ...outcome, result: context.masker().maskKnown(outcome.result) };
  }

  private async runHandler(tool: CallHandler, request: RunRequest, context: ToolContext): Promise<Outcome> {
    const caller = firstAnswer(this.services.hooks.callers, request);
    const output = await perform(tool, request.arguments, { ...context, isForProcess: caller !== undefined });
    caller?.receive(output);
    const result = toResult(tool.spec, output, isNested(request.callId));
    const processId = context.processes.all.find(({ callId }) => callId === request.callId)?.id;
    // The gate judges each as a read, whatever it keeps from this call.
    const copy = { files: context.files, hidden: new HiddenPaths(context.files, request.copy.settings) };
    const instructions = await this.services.hooks.instructionsFor(copy, context.visited);
    return { result, processId, instructions, seen: context.seen.changes };
  }

  private maskerFor({ placeholderKey = this.plainMasker.key, secrets = {} }: RunnerCall): Masker {
    if (Object.keys(secrets).length) return new Masker(placeholderKey, Object.values(secrets));
    if (this.plainMasker.key !== placeholderKey) this.plainMasker = new Masker(placeholderKey);
    return this.plainMasker;
  }

  private contextFor(
    call: RunnerCall,
    copy: OpenCopy,
    targets: readonly Target[],
    signal: AbortSignal,
    writesSharedFolders = false,
  ): ToolContext {
    const { hooks, shells, commands, languages, live, tesseractFolder } = this.services;
    const { sessionId, turnId, callId, maxTokens } = call;
    const { files, tracker } = copy;
    const { settings } = call.copy;
    const saved = this.saved.of(sessionId);
    const allowedHosts = allowedHostsOf(settings);
    const user = {
      copy,
      sessionId,
      userId: call.userId,
      networkOf: call.networkOf,
      saved,
      // A setup has secrets and may install for everyone, so it neither leaves anything there nor finds anything.
      scratch: call.name === SET_UP ? undefined : this.services.scratch.of(sessionId, copy.place),
      signal,
      ...call.withheld,
      confinedFrom: call.withheld.confined && [...call.withheld.unseen, ...settings.hiddenPaths],
      allowedHosts,
      mayLose: targets.flatMap(({ unkept, resolved }) => (unkept && resolved) || []),
      folders: foldersFor(call, copy, writesSharedFolders),
      around: firstAnswer(hooks.callers, call)?.aroundCommands(copy),
      environment: { settings, secrets: call.secrets ?? {} },
    };
    const shell = shells.of(user);
    const guarded = [...new Set([...user.blocked, ...(call.withheld.unread ?? []), ...settings.hiddenPaths])];
    const checker = guarded.length > user.blocked.length ? shells.of({ ...user, blocked: guarded }) : shell;
    const masker = this.maskerFor(call);
    return {
      masker: () => masker.with(copy.secretFiles.secrets),
      callId,
      // Only a path that the gate saw there leads into the scratch folder.
      files: targets.some(isScratchTarget) ? this.filesOf(copy, sessionId) : files,
      tracker,
      saved,
      shell,
      targets,
      signal,
      maxTokens,
      tesseractFolder,
      turn: { sessionId, turnId },
      userId: call.userId,
      hidden: new HiddenPaths(files, settings, { ...call.withheld, except: targets.map(({ resolved }) => resolved) }),
      processes: commands.processesOf(sessionId),
      languages: languages.of(files, shell, settings, checker),
      seen: new SeenFiles(masker.key, call.seen),
      visited: new Set(),
      show: (text) => live.add(sessionId, { type: 'tool.output', turnId, callId, text }),
    };
  }
}
