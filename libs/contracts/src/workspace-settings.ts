import { z } from 'zod';
import { Environment, PLAIN_ENVIRONMENT, PlainUrl } from './environments.ts';
import { Glob } from './gate-values.ts';
import { AllowedHost, MAX_ALLOWED_HOSTS } from './hosts.ts';
import { Refusal } from './problems.ts';
import { Forge, MaxRounds } from './pull-requests.ts';
import { DEFAULT_MAX_STEPS, line, MaxSteps, Mode, UsdLimit } from './values.ts';

export const LanguageServerSetting = z
  .strictObject({
    name: z.string().regex(/^[\w.-]{1,40}$/, 'must be 1 to 40 letters, digits, dots, dashes or underscores'),
    command: z
      .array(line(1000))
      .min(1)
      .max(20)
      .meta({ description: 'A program in the sandbox that speaks LSP on stdio' }),
    extensions: z
      .array(z.string().regex(/^\.[\w+-]{1,20}$/, 'must be like .py'))
      .min(1)
      .max(20),
    languageId: line(40).optional().meta({ description: 'What LSP calls the language; the name by default' }),
  })
  .meta({ id: 'LanguageServerSetting' });
export type LanguageServerSetting = z.infer<typeof LanguageServerSetting>;

/** What a workspace says about its files and tools. */
export const WorkspaceSettings = z.object({
  label: line(100).nullable().meta({ description: 'The line of the monthly statement that it is billed to' }),
  archived: z.boolean().meta({ description: 'It can be read, and takes no new session, turn or run' }),
  hiddenPaths: z.array(Glob).max(200).meta({
    description: 'Globs that file, search and git tools do not show. One without a slash holds in every folder.',
  }),
  showIgnored: z.boolean().meta({ description: 'Those tools also show what git ignores' }),
  languageServers: z
    .array(LanguageServerSetting)
    .max(20)
    .meta({ description: 'Beside the built-in one for TypeScript and JavaScript, which these override' }),
  allowedHosts: z
    .array(AllowedHost)
    .max(MAX_ALLOWED_HOSTS)
    .meta({ description: "What commands may reach, through the runner's proxy, and web_fetch without asking" }),
  tools: z
    .array(line(200))
    .max(1000)
    .nullable()
    .meta({ description: 'The enabled tools. Null is all of them, and none gives plain chat.' }),
  programs: z.boolean().meta({ description: 'Models may write programs, with run_code' }),
  contextTokens: z
    .int()
    .min(2000)
    .max(1e9)
    .nullable()
    .meta({ description: "The most tokens in a request, where that is less than the model's window allows" }),
  maxSteps: MaxSteps.meta({ description: 'The step limit that new sessions get' }),
  discipline: z.boolean().meta({ description: 'The system prompt ends with the discipline block' }),
  skills: z.boolean().meta({ description: 'Its sessions have skills, unless the team has switched them off' }),
  memory: z.boolean().meta({ description: 'Its sessions recall memories, and propose them' }),
  extractMemories: z.boolean().meta({ description: 'After each turn, a model call looks for what to propose' }),
  standingTokens: z.int().min(0).max(20_000).meta({ description: 'The budget for decisions and open to-dos' }),
  autoPlan: z
    .enum(['off', 'review', 'run'])
    .meta({ description: 'A message with several jobs gets a plan, reviewed or not' }),
  experiments: z.boolean(),
  experimentRuns: z.int().min(1).max(60).meta({ description: 'The most runs in one experiment' }),
  ...Environment.shape,
  forge: Forge.nullable().meta({ description: "Where pull requests are opened. Null goes by the source's host." }),
  forgeUrl: PlainUrl.nullable().meta({
    description: "Its API's root, if not the usual one. It must be on the source's host.",
  }),
  followPullRequests: z.boolean().meta({ description: 'A session follows its pull request from its first push on' }),
  followRounds: MaxRounds.meta({ description: 'The most turns that following may start in one session' }),
  followBudgetUsd: UsdLimit.nullable().meta({
    description: 'The most that those may cost together. Null is no limit.',
  }),
  defaultMode: Mode,
  reviewEdits: z.boolean().meta({ description: 'Every change asks, showing its diff, unless a rule allows it' }),
  otherApprover: z.boolean().meta({ description: "Someone other than a turn's sender must approve its calls" }),
  learnAfter: z
    .int()
    .min(2)
    .max(100)
    .nullable()
    .meta({ description: 'So many approvals of one thing become a rule. Null is never.' }),
  approvalSeconds: z
    .int()
    .min(1)
    .max(30 * 86_400)
    .meta({ description: 'How long a turn waits for a person before it goes on without' }),
});
export type WorkspaceSettings = z.infer<typeof WorkspaceSettings>;

export const USUAL_WORKSPACE: WorkspaceSettings = {
  label: null,
  archived: false,
  hiddenPaths: [],
  showIgnored: false,
  languageServers: [],
  allowedHosts: [],
  tools: null,
  programs: true,
  contextTokens: null,
  maxSteps: DEFAULT_MAX_STEPS,
  discipline: false,
  skills: true,
  memory: true,
  extractMemories: false,
  standingTokens: 800,
  autoPlan: 'off',
  experiments: false,
  experimentRuns: 12,
  ...PLAIN_ENVIRONMENT,
  forge: null,
  forgeUrl: null,
  followPullRequests: false,
  followRounds: 3,
  followBudgetUsd: null,
  defaultMode: 'write',
  reviewEdits: false,
  otherApprover: false,
  learnAfter: 3,
  approvalSeconds: 86_400,
};

export function refuseArchived({ archived }: Pick<WorkspaceSettings, 'archived'>): void {
  if (archived) throw new Refusal('workspace_archived', 'This workspace is archived. An owner can restore it.');
}
