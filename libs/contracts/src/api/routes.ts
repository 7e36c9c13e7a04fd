import { z } from 'zod';
import { approvalRoutes } from './approvals.ts';
import { attachmentRoutes } from './attachments.ts';
import { auditRoutes } from './audit.ts';
import { budgetRoutes } from './budgets.ts';
import { catalogRoutes } from './catalog.ts';
import { chatCompletionRoutes } from './chat-completions.ts';
import { cleanUpRoutes } from './clean-up.ts';
import { environmentRoutes } from './environments.ts';
import { invitationRoutes } from './invitations.ts';
import { knowledgeRoutes } from './knowledge.ts';
import { mcpRoutes } from './mcp.ts';
import { memoryRoutes } from './memories.ts';
import { notificationRoutes } from './notifications.ts';
import { outsideRoutes } from './outside.ts';
import { providerRoutes } from './providers.ts';
import { roleRoutes } from './roles.ts';
import { anyone, route } from './route.ts';
import { ruleRoutes } from './rules.ts';
import { runRoutes } from './runs.ts';
import { scheduleRoutes } from './schedules.ts';
import { sessionRoutes } from './sessions.ts';
import { settingsRoutes } from './settings.ts';
import { signInRoutes } from './sign-in.ts';
import { skillRoutes } from './skills.ts';
import { ssoRoutes } from './sso.ts';
import { tokenRoutes } from './tokens.ts';
import { turnRoutes } from './turns.ts';
import { unknownCallRoutes } from './unknown-calls.ts';
import { usageRoutes } from './usage.ts';
import { userRoutes } from './users.ts';
import { workRoutes } from './work.ts';
import { workspaceRoutes } from './workspaces.ts';

const open = { method: 'GET', access: anyone, status: 200 } as const;
const Ok = z.object({ status: z.literal('ok') });

/** The whole HTTP API. The gateway's checks, the OpenAPI document and the client all derive from it. */
export const routes = {
  getHealth: route({ ...open, path: '/healthz', summary: 'The gateway is running', response: Ok }),
  getReadiness: route({ ...open, path: '/readyz', summary: 'A turn could run now', response: Ok }),
  getOpenApi: route({ ...open, path: '/openapi.json', summary: 'This document', response: z.looseObject({}) }),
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
  ...turnRoutes,
  ...approvalRoutes,
  ...unknownCallRoutes,
  ...ruleRoutes,
  ...workRoutes,
  ...attachmentRoutes,
  ...mcpRoutes,
  ...skillRoutes,
  ...roleRoutes,
  ...outsideRoutes,
  ...memoryRoutes,
  ...knowledgeRoutes,
  ...scheduleRoutes,
  ...runRoutes,
  ...usageRoutes,
  ...budgetRoutes,
  ...notificationRoutes,
  ...cleanUpRoutes,
  ...chatCompletionRoutes,
};
export type Routes = typeof routes;
export type RouteName = keyof Routes;
