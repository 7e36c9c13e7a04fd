export { CopyCleaner } from './copy-cleaner.ts';
export { WorkspaceHooks } from './hooks.ts';
export { PullFollowers } from './pull-followers.ts';
export { WorkspacesModule } from './workspaces.module.ts';
