import {
  approvalRoutes,
  attachmentRoutes,
  auditRoutes,
  budgetRoutes,
  catalogRoutes,
  cleanUpRoutes,
  healthRoutes,
  invitationRoutes,
  notificationRoutes,
  pageOf,
  providerRoutes,
  ruleRoutes,
  sessionRoutes,
  settingsRoutes,
  signInRoutes,
  ssoRoutes,
  tokenRoutes,
  turnRoutes,
  unknownCallRoutes,
  usageRoutes,
  userRoutes,
  workRoutes,
  workspaceRoutes,
} from '@muster/contracts';
import {
  githubAppRoutes,
  linkedAccountRoutes,
  runRoutes,
  scheduleRoutes,
  triggerRoutes,
} from '@muster/features/automations/contract';
import { chatCompletionRoutes } from '@muster/features/chat-completions/contract';
import { environmentRoutes } from '@muster/features/environments/contract';
import { mcpRoutes, skillRoutes } from '@muster/features/extensions/contract';
import { knowledgeRoutes } from '@muster/features/knowledge/contract';
import { mcpServerRoutes } from '@muster/features/mcp-server/contract';
import { memoryRoutes } from '@muster/features/memory/contract';
import { outsideRoutes } from '@muster/features/outside-agents/contract';
import { previewRoutes } from '@muster/features/previews/contract';
import { pullRequestRoutes } from '@muster/features/pull-requests/contract';
import { roleRoutes } from '@muster/features/roles/contract';
import { sideQuestionRoutes } from '@muster/features/side-questions/contract';
import { slashCommandRoutes } from '@muster/features/slash-commands/contract';
import { experimentRoutes } from '@muster/features/subagents/contract';
import { terminalRoutes } from '@muster/features/terminals/contract';
import { LoggedEvent, SessionEvent } from './events.ts';

/** The whole HTTP API. The gateway's checks, the OpenAPI document and the client all derive from it. */
export const routes = {
  ...healthRoutes,
  ...signInRoutes,
  ...ssoRoutes,
  ...invitationRoutes,
  ...userRoutes,
  ...tokenRoutes,
  ...auditRoutes,
  ...providerRoutes,
  ...catalogRoutes,
  ...settingsRoutes,
  ...workspaceRoutes,
  ...environmentRoutes,
  ...sessionRoutes,
  listEvents: { ...sessionRoutes.listEvents, response: pageOf(LoggedEvent), streams: SessionEvent },
  ...turnRoutes,
  ...sideQuestionRoutes,
  ...approvalRoutes,
  ...unknownCallRoutes,
  ...ruleRoutes,
  ...workRoutes,
  ...pullRequestRoutes,
  ...attachmentRoutes,
  ...previewRoutes,
  ...terminalRoutes,
  ...mcpRoutes,
  ...skillRoutes,
  ...slashCommandRoutes,
  ...roleRoutes,
  ...experimentRoutes,
  ...outsideRoutes,
  ...memoryRoutes,
  ...knowledgeRoutes,
  ...scheduleRoutes,
  ...runRoutes,
  ...triggerRoutes,
  ...linkedAccountRoutes,
  ...githubAppRoutes,
  ...usageRoutes,
  ...budgetRoutes,
  ...notificationRoutes,
  ...cleanUpRoutes,
  ...chatCompletionRoutes,
  ...mcpServerRoutes,
};
export type Routes = typeof routes;
export type RouteName = keyof Routes;
