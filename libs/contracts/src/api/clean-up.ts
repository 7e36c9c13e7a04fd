import { z } from 'zod';
import { Id, Time } from '../values.ts';
import { admins, route } from './route.ts';
import { RetentionDays } from './settings.ts';

export const CleanUpPreview = z
  .object({
    before: Time.meta({ description: 'Give this to the clean-up, so that no session grows old in between' }),
    sessions: z.int(),
    events: z.int(),
    privateCopies: z.int(),
    keptPinned: z.int(),
    keptBusy: z.int().meta({ description: 'As old, but with a turn or a process that has not ended' }),
    workspaces: z.array(z.object({ id: Id, name: z.string(), sessions: z.int() })),
  })
  .meta({ id: 'CleanUpPreview' });
export type CleanUpPreview = z.infer<typeof CleanUpPreview>;

export const cleanUpRoutes = {
  previewCleanUp: route({
    method: 'GET',
    path: '/v1/clean-up',
    summary: 'Show what removing the sessions that have been idle for so many days would take',
    access: admins,
    status: 200,
    query: z.object({ days: z.coerce.number().pipe(RetentionDays) }),
    response: CleanUpPreview,
  }),
  cleanUp: route({
    method: 'POST',
    path: '/v1/clean-up',
    summary: 'Remove the sessions that have been idle since before a time. While `more` is true, ask again.',
    access: admins,
    status: 200,
    body: z.strictObject({ before: Time }),
    response: z.object({ removed: z.int(), more: z.boolean() }),
  }),
};
