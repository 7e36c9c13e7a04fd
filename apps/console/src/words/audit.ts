import { type AuditEntry, Effect, Role, WorkspaceRole } from '@muster/api';
import { auditFields, auditSentence, auditValues, fillAuditTemplate, isAuditAction } from '@muster/client';
import { appearance } from '../appearance.ts';
import { AUDIT_ZH } from './audit-zh.ts';
import { serverText } from './explain.ts';
import { fieldName } from './fields.ts';
import { effectName, roleName } from './names.ts';

import { t } from './t.ts';

const PERIODS_ZH: Record<string, string> = { 'a day': '每天', 'a month': '每月', 'in total': '总计' };

function inChinese(entry: AuditEntry, template: string): string {
  const values = auditValues(entry);
  const effect = Effect.safeParse(values.effect).data;
  const role = Role.or(WorkspaceRole).safeParse(values.role).data;
  const place = template.includes('{workspace}') ? '' : '[在工作区 {workspace} 中]';
  return fillAuditTemplate(`${entry.outcome === 'ok' ? '已' : '试图'}${place}${template}`, {
    ...values,
    team: values.team ? '团队' : '',
    period: PERIODS_ZH[values.period ?? ''] ?? '',
    effect: effect ? effectName(effect) : '',
    role: role ? roleName(role) : '',
  });
}

export const sentenceOf = (entry: AuditEntry): string =>
  appearance.get().language !== 'en' && isAuditAction(entry.action)
    ? inChinese(entry, AUDIT_ZH[entry.action])
    : auditSentence(entry);

export function fieldsOf(entry: AuditEntry): string {
  const words = new Map([
    ['true', t('Yes')],
    ['false', t('No')],
    ['none', t('None')],
    ['[hidden]', t('not recorded')],
  ]);
  const shown = (name: string, value: string): string =>
    words.get(value) ?? (name === 'reason' ? serverText(value) : value);
  return auditFields(entry)
    .map(([name, value]) => `${fieldName(name)}: ${shown(name, value)}`)
    .join(' · ');
}
