import { z } from 'zod';
import { Id, line, Time } from '../values.ts';
import { admins, PageQuery, pageOf, route } from './route.ts';

export const AuditEntry = z
  .object({
    id: Id,
    action: z.string().meta({ description: "The route's operationId, or `exceedRefusals`" }),
    userId: Id.nullable().meta({ description: 'Null for a sign-in that failed' }),
    tokenId: Id.nullable(),
    address: z.string(),
    target: z.string().nullable().meta({ description: 'The id of what was made or changed' }),
    details: z.record(z.string(), z.unknown()).meta({ description: 'What was asked for, less its secrets' }),
    about: z.record(z.string(), z.unknown()).meta({
      description: 'What its ids stood for at the time, such as `{user, workspace}`. Nothing personal is named.',
    }),
    refusal: z.string().nullable().meta({ description: "The problem's code, if it was refused" }),
    outcome: z.enum(['ok', 'refused', 'unknown']).meta({ description: 'Unknown while it runs, and after a fault' }),
    createdAt: Time,
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const auditRoutes = {
  listAudit: route({
    method: 'GET',
    path: '/v1/audit',
    summary: 'List administrative changes and sign-ins, newest first',
    access: admins,
    status: 200,
    query: PageQuery.extend({ userId: Id.optional(), action: line(100).optional() }),
    response: pageOf(AuditEntry),
  }),
};
