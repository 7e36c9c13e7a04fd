import { z } from 'zod';
import { LIMITS } from './limits.ts';

export const Id = z.uuid();

/** A call that a program makes has the program's id, a dot and its ordinal. */
export const CallId = z
  .string()
  .regex(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(\.\d{1,6})?$/, "must be a call's id");
export const nestedId = (parentId: string, ordinal: number): string => `${parentId}.${ordinal}`;
/** The end of an id is random, and short enough for a model to copy. */
export const nameFor = (id: string): string => id.slice(24).replace('.', '-');
export const isNested = (callId: string): boolean => callId.includes('.');

/** A fraction of a second may have any number of digits. */
export const TIME_CHARS = 40;
export const Time = z.iso.datetime().max(TIME_CHARS);

/** An object whose field names are the sender's own. */
export const recordOf = <Value extends z.ZodType>(value: Value, maxFields: number): z.ZodRecord<z.ZodString, Value> =>
  z
    .record(z.string().max(LIMITS.nameChars), value)
    .refine((fields) => Object.keys(fields).length <= maxFields, `must be at most ${maxFields}`)
    .meta({ maxProperties: maxFields });

/** One line that Postgres can store and a terminal can show. */
export const line = (maxChars: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(maxChars)
    .refine((text) => text.isWellFormed() && !/\p{Cc}/u.test(text), 'must not hold control or broken characters');

/** Any number of lines that Postgres can store. */
export const prose = (maxChars: number): z.ZodString =>
  z
    .string()
    .max(maxChars)
    .regex(/\S/, 'must not be blank')
    .refine((text) => text.isWellFormed() && !text.includes('\0'), 'must not hold NUL or broken characters');

export const Name = line(LIMITS.nameChars);

export const Usd = z.string().meta({ description: 'US dollars, as an exact decimal', example: '0.013' });

const USD_FORM = 'must be a decimal string of US dollars, such as "250" or "0.50"';
export const UsdLimit = z.string(USD_FORM).regex(/^\d{1,12}(\.\d{1,12})?$/, USD_FORM);

const Count = z.int().nonnegative();
export const Usage = z
  .object({ input: Count, cacheRead: Count, cacheWrite: Count, output: Count, reasoning: Count })
  .meta({ id: 'Usage', description: 'Five token counts that do not overlap' });
export type Usage = z.infer<typeof Usage>;

export const Role = z.enum(['admin', 'member', 'viewer']);
export type Role = z.infer<typeof Role>;

export const WorkspaceRole = z.enum(['owner', 'member', 'viewer']);
export type WorkspaceRole = z.infer<typeof WorkspaceRole>;

export const Mode = z.enum(['read_only', 'ask', 'write', 'auto']);
export type Mode = z.infer<typeof Mode>;

export const Tier = z.enum(['read', 'write', 'exec']);
export type Tier = z.infer<typeof Tier>;

export const WhenBusy = z.enum(['queue', 'steer', 'interrupt', 'reject']);
export type WhenBusy = z.infer<typeof WhenBusy>;

export const AfterFailure = z.enum(['run', 'wait']).meta({
  description:
    "If a turn fails while this one is queued: `run`, the default, or `wait` until a person's turn has completed, for 24 hours at most",
});

export const OnAsk = z
  .enum(['wait', 'deny'])
  .meta({ description: 'With `deny`, what would wait for a person is refused' });
export type OnAsk = z.infer<typeof OnAsk>;

export const DEFAULT_MAX_STEPS = 200;
export const MaxSteps = z.int().min(1).max(500);

export const ModelName = line(400).meta({
  description: '`provider/model`, an alias or a role. With `-fast` after the id, the model in its fast mode.',
});

export const Effort = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof Effort>;

export const Fast = z.enum(['inherit', 'on', 'off']);

export const Tuning = z
  .object({ effort: Effort, fast: Fast, temperature: z.number().min(0).max(2), topP: z.number().gt(0).max(1) })
  .partial()
  .meta({ id: 'Tuning', description: 'How a model is asked to answer' });
export type Tuning = z.infer<typeof Tuning>;

/** Tuning as a session or a workspace has it. Null inherits. */
export const TUNING_FIELDS = {
  effort: Effort.nullable(),
  fast: Fast,
  temperature: Tuning.shape.temperature.unwrap().nullable(),
  topP: Tuning.shape.topP.unwrap().nullable(),
};
export const TuningFields = z.object(TUNING_FIELDS);
export type TuningFields = z.infer<typeof TuningFields>;
export const UNTUNED: TuningFields = { effort: null, fast: 'inherit', temperature: null, topP: null };

/** A background turn lets others go first where a provider has no room. */
export const Priority = z.enum(['normal', 'background']);
export type Priority = z.infer<typeof Priority>;

/** Splits at the first slash: a model's own id may hold more. */
export function splitModelName(name: string): { providerId: string; modelId: string } {
  const slash = name.indexOf('/');
  return { providerId: name.slice(0, slash), modelId: name.slice(slash + 1) };
}

export const FilePath = z
  .string()
  .min(1, 'must not be empty')
  .max(LIMITS.pathChars)
  .refine((path) => !path.includes('\0'), 'must not hold a NUL character');

export const AdminToken = z
  .string()
  .regex(/^[\x21-\x7e]{16,512}$/, 'must be 16 to 512 ASCII characters without spaces');

export const SERVICES = ['gateway', 'agent-worker', 'tool-runner', 'scheduler', 'ledger'] as const;
export type ServiceName = (typeof SERVICES)[number];
