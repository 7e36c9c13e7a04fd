export { snapshotCopies } from './bucket/snapshot-copies.ts';
export { CallsModule } from './calls/calls.module.ts';
export { Calls } from './calls/calls.ts';
export { Commands } from './calls/commands.ts';
export { Executor } from './calls/executor.ts';
export { CopiesModule } from './copies/copies.module.ts';
export { Copies } from './copies/copies.ts';
export type { CopyServices } from './copies/copy-maker.ts';
export { cachesFolder, environmentFolder } from './copies/environment-folders.ts';
export { checkFolder } from './copies/folder-source.ts';
export { Marks, partly } from './copies/marks.ts';
export { OpenCopy } from './copies/open-copy.ts';
export { CloneChanges } from './copies/patch.ts';
export type { SetupResult } from './copies/stored-copy.ts';
export {
  exists,
  lock,
  makeFolderFor,
  readTextOrEmpty,
  removeFolder,
  writeAtomically,
} from './folders.ts';
export { type Access, BARE_ENV } from './git/access.ts';
export { GitFailure, type HostGitOptions, hostGitBytes } from './git/host-git.ts';
export { LFS_FILES } from './git/lfs.ts';
export { Mirror } from './git/mirror.ts';
export { branchFor, GitSources } from './git/sources.ts';
export {
  type AroundCommand,
  type BriefingSource,
  type Caller,
  type CallHandler,
  type CommandEnvironment,
  type ExternalCall,
  type ProcessOwner,
  type RetryRule,
  type RunnerCall,
  RunnerHooks,
} from './hooks.ts';
export { HostModule } from './host.module.ts';
export { thisRunner } from './incarnation.ts';
export { longPoll, PolledJobs } from './long-poll.ts';
export { RunnerModule } from './runner.module.ts';
export { CONFINEMENT, type Confinement, LIFETIME_MS, SLOW_MS } from './sandbox/confinement.ts';
export { emptyFolder } from './sandbox/empty-folder.ts';
export { type Ending, type Guest, Guests, type Surroundings } from './sandbox/guests.ts';
export { type JoinedWithProxy, Networks } from './sandbox/networks.ts';
export { SandboxModule } from './sandbox/sandbox.module.ts';
export { foldersFor, noteSetupRun, type UserFolders } from './sandbox/user-folders.ts';
export { DATA_DIR, RunnerSettings } from './settings.ts';
export { StreamKinds, serveStream } from './streams/stream-kinds.ts';
export { StreamsModule } from './streams/streams.module.ts';
export { Uploads } from './uploads.ts';
