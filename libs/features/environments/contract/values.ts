import { CommandPattern, line, ToolchainName, VariableValue } from '@muster/contracts';
import { z } from 'zod';

export const ENVIRONMENT_LIMITS = { toolchains: 50, secrets: 50, installSeconds: 900, keptResults: 3 } as const;

export const SetupWay = z.enum(['stored', 'fresh', 'in_place']).meta({
  description:
    'An earlier result is unpacked; or the script runs on a clone that nobody has changed; or on the files as they are',
});
export type SetupWay = z.infer<typeof SetupWay>;

export const USUAL_LOCKFILES = [
  ...['package.json', 'package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'],
  ...['requirements*.txt', 'pyproject.toml', 'uv.lock', 'poetry.lock', 'Pipfile.lock'],
  ...['go.sum', 'Cargo.lock', 'Gemfile.lock', 'composer.lock', 'pom.xml', 'gradle.lockfile'],
];

export const NewToolchain = z.union(
  [
    z.strictObject({
      name: ToolchainName,
      path: line(1000)
        .startsWith('/', 'must be an absolute path')
        .meta({ description: "A folder of the runners' host, with a bin folder" }),
    }),
    z.strictObject({
      install: z.enum(['python', 'node']).meta({ description: 'From conda-forge' }),
      version: z
        .string()
        .trim()
        .regex(/^\d{1,3}(\.\d{1,3}){0,2}$/, 'must be like 3.12 or 22')
        .optional(),
    }),
  ],
  'Give a name and an absolute path, or install (python or node) with a version such as 3.12',
);
export type NewToolchain = z.infer<typeof NewToolchain>;

export const Interpreters = z
  .object({
    found: z.array(z.object({ name: z.string(), path: z.string(), runs: z.boolean(), version: z.string() })),
    problems: z.array(z.string()),
  })
  .meta({ id: 'Interpreters' });
export type Interpreters = z.infer<typeof Interpreters>;

export const SecretCommands = z
  .array(CommandPattern)
  .max(20)
  .meta({ description: 'Beside the setup, the commands that get it, as in `npm install *`' });

export const SecretValue = VariableValue.trim()
  .min(8, 'must have 8 characters at least, or it could not be masked')
  .refine(
    (text) => /[^a-z]/.test(text),
    'is a plain word, which would be masked wherever it stands. Make it a variable.',
  );
