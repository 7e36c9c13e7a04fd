import { z } from 'zod';
import { Glob } from './gate-values.ts';
import { line, prose, recordOf } from './values.ts';

/** No model is offered it. It stands in the log for a workspace's setup. */
export const SET_UP = 'set_up';

export const ToolchainName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9._-]{0,39}$/, 'must be up to 40 letters, digits, dots and dashes, such as python-3.12');

export const VariableName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,99}$/, 'must be letters, digits and underscores, such as NPM_TOKEN')
  .refine((name) => name !== 'PATH', 'PATH is set with searchPath')
  .refine((name) => !/^(HOME|MUSTER_.*|BASH.*|SHELLOPTS|E?UID|PPID|__proto__)$/.test(name), 'is set by the sandbox');

export const VariableValue = z
  .string()
  .max(4000)
  .regex(/^[^\0\p{Cs}]*$/u, 'must not hold a NUL or broken characters');

const Variables = recordOf(VariableValue, 100).superRefine((variables, context) => {
  for (const name of Object.keys(variables))
    for (const { message } of VariableName.safeParse(name).error?.issues ?? [])
      context.addIssue({ code: 'custom', path: [name], message });
});

export const PlainUrl = line(500).refine((text) => {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.hostname.startsWith('[');
}, 'must be an http or https address with no password or token in it');

/** What a workspace's sandbox needs. */
export const Environment = z.object({
  toolchains: z.array(ToolchainName).max(20).meta({ description: 'Mounted read-only, and put on PATH in this order' }),
  searchPath: z
    .array(line(500).regex(/^[^:]*$/, 'must be one folder, without a colon'))
    .max(20)
    .meta({ description: 'Folders that come first on PATH, such as .venv/bin or ~/.local/bin' }),
  variables: Variables.meta({ description: 'For all its commands. Every member can read them.' }),
  mirrors: z
    .strictObject({ npm: PlainUrl, pypi: PlainUrl, go: PlainUrl })
    .partial()
    .meta({ description: 'Package managers are pointed at them, and commands may reach them' }),
  setup: prose(20_000)
    .overwrite((script) => script.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'))
    .nullable()
    .meta({ description: 'A bash script that installs what the workspace needs. It stops at the first error.' }),
  setupSeconds: z.int().min(1).max(3600),
  lockfiles: z.array(Glob).max(50).nullable().meta({
    description: 'The setup runs again when one of them changes. Null is those of the usual package managers.',
  }),
  submodules: z.boolean(),
  lfs: z.boolean(),
});
export type Environment = z.infer<typeof Environment>;

export const PLAIN_ENVIRONMENT: Environment = {
  toolchains: [],
  searchPath: [],
  variables: {},
  mirrors: {},
  setup: null,
  setupSeconds: 1200,
  lockfiles: null,
  submodules: true,
  lfs: true,
};

export const Toolchain = z
  .object({
    name: z.string(),
    path: z.string().meta({ description: 'Where commands see it' }),
    origin: z.enum(['folder', 'conda-forge']),
    status: z.enum(['installing', 'ready', 'failed']),
    problem: z.string().nullable(),
  })
  .meta({ id: 'Toolchain' });
export type Toolchain = z.infer<typeof Toolchain>;
