import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { ApiError, type Client } from '@muster/client';
import { type Mode, routes, type Session, type Workspace } from '@muster/contracts';
import { allWorkspaces, pick, workspaceOn } from '../lookup.ts';
import { type TuningOptions, tuningFields } from '../model-options.ts';
import { UserError } from '../user-error.ts';

export interface SessionOptions extends TuningOptions {
  workspace?: string;
  session?: string;
  ref?: string;
  model?: string;
  mode?: Mode;
  maxSteps?: number;
}

const NAME_ONE = 'Name a workspace with --workspace; `muster workspace list` shows them.';

async function workspaceForThisFolder(client: Client): Promise<Workspace> {
  const path = realpathSync(process.cwd());
  const known = workspaceOn(await allWorkspaces(client), path);
  if (known) return known;
  const gitDir = spawnSync('git', ['rev-parse', '--absolute-git-dir'], { encoding: 'utf8' }).stdout?.trim();
  if (gitDir && !gitDir.startsWith(`${path}/`))
    console.error(`The repository (${gitDir}) is outside this folder, so git will not work for the agent.`);
  return client
    .call(routes.createWorkspace, { body: { name: basename(path) || path, source: { kind: 'folder', path } } })
    .catch((error) => {
      throw error instanceof ApiError
        ? new UserError(`This folder cannot be a workspace (${error.message}) ${NAME_ONE}`)
        : error;
    });
}

/** The session that was named, with any new settings, or else a new one. */
export async function openSession(client: Client, isLocal: boolean, options: SessionOptions): Promise<Session> {
  const body = { model: options.model, mode: options.mode, maxSteps: options.maxSteps, ...tuningFields(options) };
  if (options.session) {
    const params = { id: options.session };
    const changes = Object.values(body).some((value) => value !== undefined);
    return changes ? client.call(routes.updateSession, { params, body }) : client.call(routes.getSession, { params });
  }
  if (!options.workspace && !isLocal) throw new UserError(`A server elsewhere cannot reach this folder. ${NAME_ONE}`);
  const workspace = options.workspace
    ? pick(await allWorkspaces(client), options.workspace, 'workspace')
    : await workspaceForThisFolder(client);
  return client.call(routes.createSession, { body: { workspaceId: workspace.id, ref: options.ref, ...body } });
}
