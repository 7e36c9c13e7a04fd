import {
  AgentName,
  AllowedHost,
  admins,
  Id,
  line,
  members,
  PageQuery,
  pageOf,
  recordOf,
  route,
  signedIn,
} from '@muster/contracts';
import { z } from 'zod';
import { AgentPresetName } from './presets.ts';
import { OUTSIDE_LIMITS, SignInMethod, SignInState } from './values.ts';

const Word = z
  .string()
  .max(100_000)
  .regex(/^[^\0\p{Cs}]*$/u, 'must not hold a NUL or broken characters');

const Fields = z.strictObject({
  command: line(1000).meta({ description: 'Under /usr, or under MUSTER_MCP_DIR, for which MCP_DIR is a variable' }),
  args: z.array(Word).max(100),
  allowedHosts: z.array(AllowedHost).max(100).meta({ description: "What it may reach, beside the workspace's" }),
  writesThroughHost: z.boolean().meta({
    description: 'It asks Muster to write files and run commands, so its own view of the workspace is read-only',
  }),
});

const Env = recordOf(Word, 100)
  .refine(
    (env) => Object.keys(env).every((name) => /^[A-Za-z_]\w*$/.test(name)),
    'names must be letters, digits and underscores',
  )
  .meta({ description: 'Stored encrypted. The agent, and so whoever uses it, can read them.' });

export const OutsideAgent = z
  .object({ name: z.string(), preset: AgentPresetName.nullable(), ...Fields.shape, envNames: z.array(z.string()) })
  .meta({ id: 'OutsideAgent' });
export type OutsideAgent = z.infer<typeof OutsideAgent>;

const Changes = Fields.extend({ env: Env }).partial();
export type AgentChanges = z.infer<typeof Changes>;

const NewAgent = Changes.extend({
  name: AgentName.optional().meta({ description: "By default, the preset's" }),
  preset: AgentPresetName.optional().meta({
    description: 'Fills in the command, arguments and hosts, and sets the agent to ask Muster before it acts',
  }),
});
export type NewAgent = z.infer<typeof NewAgent>;

const AgentModel = z.object({ id: z.string(), name: z.string(), description: z.string() });
export type AgentModel = z.infer<typeof AgentModel>;

export const AgentModels = z.object({ models: z.array(AgentModel), default: z.string().nullable() });
export type AgentModels = z.infer<typeof AgentModels>;

const Attempt = SignInState.extend({ attempt: Id });
export type SignInAttempt = z.infer<typeof Attempt>;

const SIGN_IN = { path: '/v1/agents/{agentName}/sign-in', access: members, scope: 'account' } as const;

export const outsideRoutes = {
  listAgents: route({
    method: 'GET',
    path: '/v1/agents',
    summary: 'List the outside agents, all on one page',
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(OutsideAgent),
  }),
  createAgent: route({
    method: 'POST',
    path: '/v1/agents',
    summary: 'Register a program that speaks the Agent Client Protocol. It needs a preset, or a name and a command.',
    access: admins,
    status: 201,
    creates: true,
    body: NewAgent,
    response: OutsideAgent,
  }),
  getAgent: route({
    method: 'GET',
    path: '/v1/agents/{agentName}',
    summary: 'Get an outside agent',
    access: signedIn,
    status: 200,
    response: OutsideAgent,
  }),
  updateAgent: route({
    method: 'PATCH',
    path: '/v1/agents/{agentName}',
    summary: 'Change an outside agent, from the next message on. `env` replaces all its variables.',
    access: admins,
    status: 200,
    body: Changes,
    response: OutsideAgent,
  }),
  deleteAgent: route({
    method: 'DELETE',
    path: '/v1/agents/{agentName}',
    summary: "Remove an outside agent, with everyone's sign-ins",
    access: admins,
    status: 204,
  }),
  listAgentModels: route({
    method: 'GET',
    ...SIGN_IN,
    path: '/v1/agents/{agentName}/models',
    summary: "Start the agent, and ask it for the caller's models. A session's `model` takes one's id.",
    status: 200,
    response: AgentModels,
  }),
  listSignInMethods: route({
    method: 'GET',
    ...SIGN_IN,
    summary: 'Start the agent, and ask it for its ways to sign in',
    status: 200,
    response: z.object({ methods: z.array(SignInMethod) }),
  }),
  signInToAgent: route({
    method: 'POST',
    ...SIGN_IN,
    summary: 'Begin a sign-in. It answers within a second or so.',
    status: 200,
    audited: true,
    body: z.strictObject({ method: line(200) }),
    response: Attempt,
  }),
  continueSignIn: route({
    method: 'POST',
    ...SIGN_IN,
    path: '/v1/agents/{agentName}/sign-in/progress',
    summary: 'Type keys into a sign-in, or wait a second or so for its news',
    status: 200,
    body: z.strictObject({
      attempt: Id,
      offset: z.int().min(0).max(OUTSIDE_LIMITS.signInChars).default(0),
      input: z.string().max(20_000).optional().meta({ description: 'Keys, for a sign-in in a terminal' }),
    }),
    response: Attempt,
  }),
  signOutOfAgent: route({
    method: 'DELETE',
    ...SIGN_IN,
    summary: "Remove the caller's home folder of that agent: its sign-in, and its own record of sessions",
    status: 204,
    audited: true,
  }),
};
