import { splitModelName, type TurnError } from '@muster/api';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { t } from '../words/t.ts';

const OF_PROVIDER = /^(provider_|model_|tools_unsupported$|context_overflow$)/;

/** Leads to the settings in which the cause of a turn's failure can be mended. */
export function FailureLink({ error: { code }, model }: { error: TurnError; model: string | undefined }): ReactNode {
  if (code === 'budget_exceeded') return <Link href="/settings/budgets">{t('Budgets')}</Link>;
  if (!OF_PROVIDER.test(code)) return null;
  if (!model || code === 'model_not_found') return <Link href="/settings/providers">{t('Providers')}</Link>;
  const { providerId } = splitModelName(model);
  return (
    <Link href={`/settings/providers/${encodeURIComponent(providerId)}`}>
      {t('Settings of {provider}', { provider: providerId })}
    </Link>
  );
}
