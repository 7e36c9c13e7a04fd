import { z } from 'zod';
import { TimeZone } from '../prices.ts';
import { HttpUrl } from '../provider-config.ts';
import { ModelName, recordOf } from '../values.ts';
import { admins, route, signedIn } from './route.ts';

export const MODEL_ROLES = ['default', 'summary', 'embedding'] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

export const MAX_ALIASES = 200;

export const FallbackModels = z
  .array(ModelName)
  .max(5)
  .meta({ description: 'Tried in order when a provider fails for good' });

const isAlias = (name: string): boolean =>
  /^[A-Za-z0-9][\w.-]{0,63}$/.test(name) && !MODEL_ROLES.some((role) => role === name);

const perUser = (what: string) =>
  z
    .int()
    .min(1)
    .max(100_000)
    .nullable()
    .meta({ description: `${what}, for each user. Null is no limit.` });

const USER_LIMITS = {
  turnsPerMinute: perUser('New turns in a minute'),
  queuedTurns: perUser('Turns that have not started'),
  concurrentTurns: perUser('Sessions with a turn that runs or is about to'),
  openStreams: perUser('Event streams on one gateway'),
};
export type UserLimit = keyof typeof USER_LIMITS;

export const RETENTION_DAYS = [7, 30, 90, 180, 365] as const;
export const RetentionDays = z.literal(RETENTION_DAYS, `must be one of ${RETENTION_DAYS.join(', ')}`);

export const Settings = z
  .object({
    defaultModel: z.string().nullable(),
    summaryModel: z.string().nullable().meta({ description: "Null means each session's own model" }),
    embeddingModel: z.string().nullable(),
    fallbackModels: z.array(z.string()),
    aliases: z.record(z.string(), z.string()),
    catalogUrl: z.string(),
    catalogDaily: z.boolean().meta({ description: 'Sync the catalog once a day' }),
    ...USER_LIMITS,
    limitAdmins: z.boolean().meta({ description: 'Those limits bind admins too' }),
    skills: z.boolean().meta({ description: 'Off, no session has any skill' }),
    billingTimeZone: z.string().meta({ description: 'Where the days and months of usage and budgets begin' }),
    retentionDays: RetentionDays.nullable().meta({
      description: 'How long an idle session is kept. Null is for ever.',
    }),
  })
  .meta({ id: 'Settings' });
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = {
  defaultModel: null,
  summaryModel: null,
  embeddingModel: null,
  fallbackModels: [],
  aliases: {},
  catalogUrl: 'https://models.dev/api.json',
  catalogDaily: false,
  turnsPerMinute: 600,
  queuedTurns: 2000,
  concurrentTurns: 600,
  openStreams: 1000,
  limitAdmins: false,
  skills: true,
  billingTimeZone: 'UTC',
  retentionDays: null,
};

export const settingsRoutes = {
  getSettings: route({
    method: 'GET',
    path: '/v1/settings',
    summary: "Get the team's roles, aliases, fallbacks, catalog settings and limits",
    access: signedIn,
    status: 200,
    response: Settings,
  }),
  updateSettings: route({
    method: 'PATCH',
    path: '/v1/settings',
    summary: "Change the team's settings. Aliases that are not named stay, and null removes one.",
    access: admins,
    status: 200,
    body: z
      .strictObject({
        defaultModel: ModelName,
        summaryModel: ModelName.nullable(),
        embeddingModel: ModelName.nullable(),
        fallbackModels: FallbackModels,
        aliases: recordOf(ModelName.nullable(), MAX_ALIASES).refine(
          (aliases) => Object.keys(aliases).every(isAlias),
          'must be named with letters, digits, dots and dashes, and not as a role',
        ),
        catalogUrl: HttpUrl,
        catalogDaily: z.boolean(),
        ...USER_LIMITS,
        limitAdmins: z.boolean(),
        skills: z.boolean(),
        billingTimeZone: TimeZone,
        retentionDays: RetentionDays.nullable(),
      })
      .partial(),
    response: Settings,
  }),
};
