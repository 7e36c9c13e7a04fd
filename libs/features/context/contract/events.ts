import type { EventOf } from '@muster/contracts';
import { loggedEvent, Withdrawal } from '@muster/contracts';
import { z } from 'zod';

export const CONTEXT_EVENTS = [
  loggedEvent('attachments.withdrawn', { paths: z.array(z.string()), reason: Withdrawal }),
  loggedEvent('instructions.followed', {
    folder: z.string().meta({ description: 'Where they hold. Empty is the whole workspace.' }),
    path: z.string().nullable().meta({ description: 'Null if those that the model had been given are gone' }),
    removed: z.array(z.string()).optional().meta({ description: 'The files that are gone. By default, all.' }),
    globs: z.array(z.string()).optional().meta({ description: 'They hold only for the files that these match' }),
    isOnRequest: z.literal(true).optional().meta({ description: 'The model is only told when to read the file' }),
    digest: z.string(),
    text: z.string().optional().meta({ description: 'What the model is told, unless it has them already' }),
  }),
  loggedEvent('surroundings.described', {
    text: z.string().meta({ description: "The date, git's branch and status, the toolchains and the allowed hosts" }),
  }),
  loggedEvent('roles.listed', {
    names: z.array(z.string()),
    text: z.string().meta({ description: "What the model is told of the roles in the project's files" }),
  }),
  loggedEvent('instructions.skipped', {
    path: z.string(),
    importedBy: z.string().optional(),
    reason: z.string().meta({ description: 'Why the model was not given this file' }),
  }),
] as const;

declare module '@muster/contracts' {
  interface FeatureEvents {
    context: EventOf<typeof CONTEXT_EVENTS>;
  }
}
