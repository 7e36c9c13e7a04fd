import { z } from 'zod';

export const Issue = z
  .object({
    field: z.string().meta({ description: 'Such as `rules[0].command`. Empty for the request as a whole.' }),
    message: z.string().meta({ description: "What is wrong with it, without the field's name" }),
  })
  .meta({ id: 'Issue' });
export type Issue = z.infer<typeof Issue>;

const SHOWN_ISSUES = 5;
const MESSAGE_CHARS = 300;

const TYPES: Record<string, string> = {
  string: 'must be text',
  int: 'must be a whole number',
  number: 'must be a number',
  boolean: 'must be true or false',
  array: 'must be a list',
  object: 'must be an object',
  record: 'must be an object',
};

function tooSmall({ origin, minimum, inclusive }: z.core.$ZodRawIssue<z.core.$ZodIssueTooSmall>): string {
  if (origin === 'string') return minimum === 1 ? 'must not be empty' : `must have at least ${minimum} characters`;
  if (origin === 'array') return minimum === 1 ? 'must not be empty' : `must have at least ${minimum} items`;
  return inclusive ? `must be at least ${minimum}` : `must be more than ${minimum}`;
}

function tooBig({ origin, maximum, inclusive }: z.core.$ZodRawIssue<z.core.$ZodIssueTooBig>): string {
  if (origin === 'string') return `must have at most ${maximum} characters`;
  if (origin === 'array') return `must have at most ${maximum} items`;
  return inclusive ? `must be at most ${maximum}` : `must be less than ${maximum}`;
}

/** Takes the place of zod's own messages. One that a schema gives goes before it. */
export const plainMessage: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'must be given' : (TYPES[issue.expected] ?? 'is not valid');
    case 'too_small':
      return tooSmall(issue);
    case 'too_big':
      return tooBig(issue);
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'invalid_format':
      if (issue.format === 'datetime') return 'must be a time such as 2027-01-31T12:00:00Z';
      return issue.format === 'uuid' ? 'must be a UUID' : 'is not in the right form';
    case 'unrecognized_keys':
      return `has no field ${issue.keys.join(', ')}`;
    case 'invalid_union':
      return Array.isArray(issue.options) ? `must be one of ${issue.options.join(', ')}` : 'is not valid';
    default:
      return 'is not valid';
  }
};

export const issuesOf = (error: z.ZodError): Issue[] =>
  error.issues
    .slice(0, SHOWN_ISSUES)
    .map(({ path, message }) => ({ field: z.core.toDotPath(path), message: message.slice(0, MESSAGE_CHARS) }));

/** One sentence that names each wrong field. */
export function describeIssues(error: z.ZodError): string {
  const shown = issuesOf(error).map(({ field, message }) => (field ? `${field}: ${message}` : message));
  const more = error.issues.length - shown.length;
  return shown.join('; ') + (more ? `; and ${more} more` : '');
}

/** A refusal that is about one field begins with its name, as in `timeZone: cron needs one.` */
export function issuesNamedIn(detail: string): Issue[] | undefined {
  const [, field, message] = /^([a-z]\w*(?:\.\w+|\[\d+])*): (.+)$/s.exec(detail) ?? [];
  return field && message ? [{ field, message }] : undefined;
}
