import { spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { TestSession } from '@muster/testkit';
import { buildSync } from 'esbuild';
import { skipFileIf } from '../skipping.ts';

/** A folder for MUSTER_MCP_DIR, with the scripted agent in it. */
export function agentFolder() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'muster-agents-'));
  fs.chmodSync(folder, 0o755);
  const entryPoints = ['test/agents/outside-agent.js'];
  buildSync({ entryPoints, outfile: join(folder, 'agent.mjs'), bundle: true, platform: 'node', format: 'esm' });
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** Tells why they cannot be had, if so. */
function install(folder, packages, programs) {
  const done = join(folder, '.complete');
  if (fs.existsSync(done)) return undefined;
  const args = ['install', '--prefix', folder, '--ignore-scripts', '--loglevel=error', ...packages];
  const { status, stderr, error } = spawnSync('npm', args, { encoding: 'utf8' });
  if (status !== 0) return `npm could not fetch ${packages}: ${error?.message ?? stderr.split('\n')[0]}`;
  const missing = programs.find((program) => !fs.existsSync(join(folder, program)));
  if (missing) return `npm did not fetch ${missing}`;
  fs.writeFileSync(done, '');
}

/** A folder for MUSTER_MCP_DIR with these npm packages, which are too large to be dependencies. Without them the file is skipped. */
export function installedAgents(packages, programs) {
  const id = createHash('sha256').update(packages.join()).digest('hex').slice(0, 8);
  const folder = join(tmpdir(), `muster-agents-${process.getuid()}-${id}`);
  skipFileIf(install(folder, packages, programs));
  return folder;
}

export const SCRIPTED = { command: 'node', args: [`\${MCP_DIR}/agent.mjs`] };

export async function addAgent(stack, fields) {
  const body = { name: randomUUID(), ...SCRIPTED, ...fields };
  return (await stack.admin.call(routes.createAgent, { body })).name;
}

export async function openOutside(stack, agent, { client = stack.admin, workspace, ...settings } = {}) {
  const { id: workspaceId } = await client.call(routes.createWorkspace, { body: { name: 'test', ...workspace } });
  const { id } = await client.call(routes.createSession, { body: { agent, workspaceId, mode: 'auto', ...settings } });
  return new TestSession(client, id, workspaceId, []);
}

export const todo = (...actions) => actions.map((action) => JSON.stringify(action)).join('\n');

export async function signIn(client, agentName, method, keys) {
  const params = { agentName };
  let state = await client.call(routes.signInToAgent, { params, body: { method } });
  let [printed, input] = [state.output, keys];
  while (state.status === 'running') {
    const typed = printed.includes('Code:') ? input : undefined;
    const body = { attempt: state.attempt, offset: printed.length, input: typed };
    state = await client.call(routes.continueSignIn, { params, body });
    [printed, input] = [printed + state.output, typed ? undefined : input];
  }
  return { ...state, printed };
}
