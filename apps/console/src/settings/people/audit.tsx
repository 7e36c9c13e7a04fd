import { type AuditEntry, routes } from '@muster/api';
import { visible } from '@muster/client';
import { type ReactNode, useState } from 'react';
import { usePages } from '../../api/hooks.ts';
import { useUsers } from '../../api/lists.ts';
import { Card, Item, Listed, More } from '../../ui/card.tsx';
import { BareSelect } from '../../ui/form.tsx';
import { fieldsOf, sentenceOf } from '../../words/audit.ts';
import { timeOf } from '../../words/format.ts';
import { meaningOf } from '../../words/server/codes.ts';
import { t } from '../../words/t.ts';

function Sentence({ entry, who }: { entry: AuditEntry; who: string }): ReactNode {
  // What stands in backquotes is at the odd places.
  const parts = [
    ...visible(sentenceOf(entry))
      .split(/`([^`]+)`/)
      .entries(),
  ];
  return (
    <>
      <span className="wrapped">
        {who} {parts.map(([at, part]) => (at % 2 ? <code key={at}>{part}</code> : part))}
      </span>
      {entry.outcome !== 'ok' && (
        <span className="badge warn">{entry.outcome === 'refused' ? t('Refused') : t('Outcome unknown')}</span>
      )}
    </>
  );
}

const detailOf = (entry: AuditEntry): string =>
  [!entry.details.reason && entry.refusal && meaningOf(entry.refusal), fieldsOf(entry)].filter(Boolean).join(' ');

export function AuditPage(): ReactNode {
  const [userId, setUserId] = useState('');
  const entries = usePages(routes.listAudit, { query: { userId: userId || undefined, limit: 50 } }, { staleTime: 0 });
  const users = useUsers().data ?? [];
  const nameOf = (id: string | null): string => users.find((user) => user.id === id)?.name ?? t('Someone');

  return (
    <Card
      title={t('Audit log')}
      about={t('Sign-ins, and changes to people, tokens, providers, workspaces and rules.')}
      actions={
        <BareSelect
          aria-label={t('Whose entries')}
          value={userId}
          onChange={({ target }) => setUserId(target.value)}
          options={[['', t('Everyone')], ...users.map(({ id, name }) => [id, name] as const)]}
        />
      }
    >
      <Listed query={entries} ifNone={t('Nothing has been recorded for them.')}>
        {(entry) => (
          <Item key={entry.id} title={<Sentence entry={entry} who={nameOf(entry.userId)} />} detail={detailOf(entry)}>
            <span className="muted small when">
              {timeOf(entry.createdAt)}
              <br />
              {entry.address}
            </span>
          </Item>
        )}
      </Listed>
      <More query={entries} />
    </Card>
  );
}
