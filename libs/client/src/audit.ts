import { type AuditEntry, Id } from '@muster/api';
import { AUDIT_ACTIONS, type AuditAction } from './audit-actions.ts';

const HIDDEN = '[hidden]';
const MATCH_FIELDS = ['tier', 'group', 'tool', 'command', 'path', 'host'];
const PERIODS: Record<string, string> = { day: 'a day', month: 'a month', total: 'in total' };
const IRREGULAR: Record<string, string> = {
  begin: 'began',
  give: 'gave',
  leave: 'left',
  make: 'made',
  run: 'ran',
  send: 'sent',
  set: 'set',
};

/** `allowedHosts` is "allowed hosts". */
export const inWords = (name: string): string => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const isAuditAction = (action: string): action is AuditAction => Object.hasOwn(AUDIT_ACTIONS, action);

const templateOf = ({ action }: AuditEntry): string => (isAuditAction(action) ? AUDIT_ACTIONS[action] : '');

const isId = (value: unknown): boolean => Id.safeParse(value).success;

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  if (value === null || typeof value !== 'object') return String(value);
  return Object.entries(value)
    .map(([name, inner]) => (/^(id|kind)$/.test(name) ? textOf(inner) : `${inWords(name)} ${textOf(inner)}`))
    .join(', ');
}

/** What a sentence may name. */
export function auditValues({ about, details }: AuditEntry): Record<string, string> {
  const given = Object.entries({ ...about, ...details }).filter(
    ([, value]) => value && value !== HIDDEN && !isId(value),
  );
  const values = Object.fromEntries(given.map(([name, value]) => [name, value === true ? name : textOf(value)]));
  const match = MATCH_FIELDS.flatMap((name) => (values[name] ? `\`${values[name]}\`` : [])).join(' ');
  return {
    ...values,
    match,
    limitUsd: values.limitUsd ? `$${values.limitUsd}` : '',
    period: PERIODS[values.period ?? ''] ?? '',
  };
}

export const fillAuditTemplate = (template: string, values: Record<string, string>): string =>
  template
    .replace(/\[([^\]]*)]/g, (_, part: string) =>
      [...part.matchAll(/\{(\w+)}/g)].every(([, name = '']) => values[name]) ? part : '',
    )
    .replace(/\{(\w+)}/g, (_, name: string) => values[name] ?? '');

const past = (verb: string): string => IRREGULAR[verb] ?? `${verb.replace(/e$/, '')}ed`;

/** Such as "revoked the team rule deny `curl *`". What was refused, or may not have happened, was only tried. */
export function auditSentence(entry: AuditEntry): string {
  const template = templateOf(entry) || inWords(entry.action);
  const place = template.includes('{workspace}') ? '' : '[ in the workspace {workspace}]';
  const text = fillAuditTemplate(template + place, auditValues(entry));
  return entry.outcome === 'ok' ? text.replace(/^\w+/, past) : `tried to ${text}`;
}

/** What else was asked for: the fields that the sentence does not name, less ids and what is empty. */
export function auditFields(entry: AuditEntry): [name: string, value: string][] {
  const template = templateOf(entry);
  const isSaid = (name: string): boolean =>
    template.includes(`{${name}}`) || (template.includes('{match}') && MATCH_FIELDS.includes(name));
  const isChange = /^(update|put)/.test(entry.action);
  return Object.entries(entry.details)
    .filter(([name, value]) => !isSaid(name) && !/Ids?$|^ids$/.test(name) && !isId(value))
    .map(([name, value]): [string, string] => [name, textOf(value ?? '') || 'none'])
    .filter(([, value]) => isChange || (value !== 'none' && value !== 'false'));
}
