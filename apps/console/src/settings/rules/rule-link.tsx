import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { t } from '../../words/t.ts';

/** `rule` is as a verdict names it. A mode or a built-in check has no page. */
export function RuleLink({ rule, workspaceId }: { rule: string | undefined; workspaceId: string }): ReactNode {
  const id = rule?.match(/^rule:(.+)/)?.[1];
  return (
    id && (
      <Link href={`/settings/rules?${new URLSearchParams({ workspace: workspaceId, rule: id })}`}>
        {t('See the rule')}
      </Link>
    )
  );
}
