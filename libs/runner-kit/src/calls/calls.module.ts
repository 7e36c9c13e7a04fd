import { Bus, LiveText, subjects } from '@muster/bus';
import type { Outcome, RunRequest } from '@muster/contracts';
import { factory, faultPoint, provide, ServiceContext } from '@muster/service-kit';
import { LanguageServers } from '@muster/tools';
import { GitGuards } from '@muster/workspace';
import { Module } from '@nestjs/common';
import { typescriptFolder } from '../binaries.ts';
import { CopiesModule } from '../copies/copies.module.ts';
import { Copies } from '../copies/copies.ts';
import { RunnerHooks } from '../hooks.ts';
import { INCARNATION } from '../incarnation.ts';
import { CONFINEMENT } from '../sandbox/confinement.ts';
import { SandboxModule } from '../sandbox/sandbox.module.ts';
import { ScratchFolders } from '../sandbox/scratch-folders.ts';
import { Shells } from '../sandbox/shells.ts';
import { LocalSavedFiles } from '../saved/local-saved-files.ts';
import { localSavedFiles } from '../saved/provider.ts';
import { DATA_DIR, RunnerSettings } from '../settings.ts';
import { Calls } from './calls.ts';
import { Commands } from './commands.ts';
import { Executor } from './executor.ts';

function createCalls(executor: Executor): Calls {
  const execute = (request: RunRequest, cancel: AbortSignal): Promise<Outcome> => {
    faultPoint('before call');
    return executor.execute(request, cancel).finally(() => faultPoint('after call'));
  };
  return new Calls(INCARNATION, execute, (request, outcome) => executor.retryRule(request, outcome));
}

/** Runs each tool call, at most once. */
@Module({
  imports: [CopiesModule, SandboxModule],
  providers: [
    Commands,
    localSavedFiles,
    provide(ScratchFolders, [DATA_DIR, CONFINEMENT]),
    factory(
      LanguageServers,
      [RunnerSettings],
      (settings) =>
        new LanguageServers({
          typescriptFolder: typescriptFolder(),
          idleMs: settings.MUSTER_LANGUAGE_IDLE_SECONDS * 1000,
          hintMs: settings.MUSTER_EDIT_CHECK_SECONDS * 1000,
          // They count as processes, and most of those are left for what people ask for.
          serversForHints: Math.floor(settings.MUSTER_RUNNER_PROCESSES / 5),
        }),
    ),
    factory(
      Executor,
      [
        ServiceContext,
        RunnerSettings,
        RunnerHooks,
        Bus,
        Copies,
        Shells,
        GitGuards,
        Commands,
        LanguageServers,
        LocalSavedFiles,
        ScratchFolders,
      ],
      ({ logger, tracing }, settings, hooks, bus, copies, shells, guards, commands, languages, saved, scratch) =>
        new Executor({
          hooks,
          copies,
          shells,
          guards,
          commands,
          languages,
          saved,
          scratch,
          logger,
          tracing,
          live: new LiveText(bus, subjects.output),
          tesseractFolder: settings.MUSTER_TESSERACT_DIR,
        }),
    ),
    factory(Calls, [Executor], createCalls),
  ],
  exports: [Calls, Commands, Executor, LanguageServers, LocalSavedFiles],
})
export class CallsModule {}
