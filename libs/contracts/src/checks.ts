import { z } from 'zod';
import { line, prose } from './values.ts';

const path = line(1000)
  .refine(
    (text) => !/^(\/(?!workspace\/)|[a-z]:[\\/])/i.test(text) && !text.split('/').includes('..'),
    'must be inside the workspace, such as out/report.md',
  )
  .refine((text) => !/\\\w/.test(text), 'must have its folders written with /, as in out/report.md');

export const FileCheck = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('exists'), path }),
  z.strictObject({ kind: z.literal('not_empty'), path }),
  z.strictObject({ kind: z.literal('contains'), path, text: prose(2000) }),
  z.strictObject({
    kind: z.literal('json_field'),
    path,
    field: line(500).meta({ description: 'Such as `total` or `items[0].name`' }),
  }),
]);
export type FileCheck = z.infer<typeof FileCheck>;

export const Check = z
  .discriminatedUnion('kind', [
    ...FileCheck.options,
    z.strictObject({ kind: z.literal('command'), command: prose(2000) }),
  ])
  .meta({ id: 'Check', description: 'What must hold for a task to count as done' });
export type Check = z.infer<typeof Check>;

export const CheckResult = z
  .object({ check: Check, passed: z.boolean(), detail: z.string() })
  .meta({ id: 'CheckResult' });
export type CheckResult = z.infer<typeof CheckResult>;

export function describeCheck(check: Check): string {
  switch (check.kind) {
    case 'exists':
      return `${check.path} exists`;
    case 'not_empty':
      return `${check.path} is not empty`;
    case 'contains':
      return `${check.path} contains ${JSON.stringify(check.text)}`;
    case 'json_field':
      return `${check.path} has the JSON field ${check.field}`;
    case 'command':
      return `\`${check.command}\` exits with 0`;
  }
}

export const CHECK_FILE = 'check_file';
