import { BUCKET_SETTINGS } from '@muster/blobs';
import { describeIssues } from '@muster/contracts';
import { z } from 'zod';

const url = (protocol: RegExp, example: string): z.ZodURL =>
  z.url({ protocol, error: `must be a URL such as ${example}` });
const required = z.string('must be set').min(1);

export const count = (fallback: number, max: number) => z.coerce.number().int().min(1).max(max).default(fallback);

/** Settings that several services share. Each service picks those that it may have. */
export const SETTINGS = {
  common: {
    MUSTER_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    MUSTER_HEALTH_HOST: z.string().default('127.0.0.1'),
    MUSTER_HEALTH_PORT: z.coerce.number().int().min(0).max(65_535).optional(),
  },
  database: {
    MUSTER_DATABASE_URL: required.regex(
      /^postgres(ql)?:\/\//,
      'must be a URL such as postgres://user:password@host/muster',
    ),
  },
  redis: {
    MUSTER_REDIS_URL: url(/^rediss?$/, 'redis://:password@host:6379'),
    MUSTER_REDIS_PASSWORD: z.string().optional(),
  },
  nats: {
    MUSTER_NATS_URL: required.refine(
      (urls) => urls.split(',').every((one) => /^(nats|tls):$/.test(URL.parse(one)?.protocol ?? '')),
      'must be a URL such as nats://user:password@host:4222',
    ),
  },
  secretKey: { MUSTER_SECRET_KEY: required.min(32, 'must have at least 32 characters') },
  privateHosts: {
    MUSTER_ALLOWED_PRIVATE_HOSTS: z
      .string()
      .default('')
      .transform((hosts) => hosts.toLowerCase().split(/[\s,]+/)),
    MUSTER_PROXY_CHECKS_ADDRESSES: z.stringbool('must be true or false').default(false),
  },
  drain: { MUSTER_DRAIN_SECONDS: count(10, 100) },
  dataDir: { MUSTER_DATA_DIR: required },
};

export const CommonSettings = z.object(SETTINGS.common);
export type CommonSettings = z.infer<typeof CommonSettings>;

export function readSettings<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
  // Compose and shells leave a variable empty where they mean that it is not set.
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)));
  if (!parsed.success) throw new Error(describeIssues(parsed.error));
  return parsed.data;
}

/**
 * A module's own settings: `class MySettings extends Settings(shape) {}`, listed among its providers.
 * The settings of all modules are checked together, before anything starts.
 */
export function Settings<Shape extends z.ZodRawShape>(shape: Shape): new () => z.output<z.ZodObject<Shape>> {
  class ModuleSettings {
    static readonly settingsShape = shape;

    constructor() {
      Object.assign(this, readSettings(z.object(shape)));
    }
  }
  return ModuleSettings as unknown as new () => z.output<z.ZodObject<Shape>>;
}

export class BlobSettings extends Settings({ ...SETTINGS.dataDir, ...BUCKET_SETTINGS }) {}
export class DrainSettings extends Settings(SETTINGS.drain) {}
export class PrivateHostsSettings extends Settings(SETTINGS.privateHosts) {}
