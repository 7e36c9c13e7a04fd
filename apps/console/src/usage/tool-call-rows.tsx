import { routes, type ToolCallRow, type UsageFilter } from '@muster/api';
import { visible } from '@muster/client';
import type { ReactNode } from 'react';
import { usePages } from '../api/hooks.ts';
import { useUserName } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { useAppearance } from '../appearance.ts';
import { Empty, Loaded, More } from '../ui/card.tsx';
import { Table } from '../ui/table.tsx';
import { serverText } from '../words/explain.ts';
import { t } from '../words/t.ts';
import { timeTaken } from './cells.tsx';

const subjectOf = ({ judged: { command, host, targets } }: ToolCallRow): string =>
  visible(command ?? host ?? targets.map(({ path }) => path).join(', '));

function outcomeOf({ outcome, decision, verdict }: ToolCallRow): string {
  if (outcome === null) return verdict.effect === 'ask' && !decision ? t('Waiting for a decision') : t('Running');
  if (decision === 'deny') return t('Skipped');
  const names = { ok: t('Succeeded'), error: t('Failed'), denied: t('Denied'), cancelled: t('Stopped') };
  return new Map(Object.entries(names)).get(outcome) ?? t('Outcome unknown');
}

export function ToolCallRows({ filter, timeZone }: { filter: UsageFilter; timeZone: string }): ReactNode {
  const me = useMe();
  // The route also has others' calls in shared sessions, which the totals beside it leave out.
  const userId = me.role === 'admin' ? filter.userId : me.id;
  const calls = usePages(routes.listToolCalls, { query: { ...filter, userId, limit: 20 } });
  const nameOf = useUserName();
  const [{ language }] = useAppearance();
  const clock = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short', timeZone });
  return (
    <>
      <Loaded query={calls}>
        {(rows) =>
          rows.length ? (
            <Table
              label={t('Tool calls')}
              rows={rows}
              keyOf={({ id }) => id}
              words={5}
              columns={[
                [t('Time'), ({ createdAt }) => clock.format(new Date(createdAt))],
                [t('User'), (call) => nameOf(call.userId)],
                [t('Tool'), ({ tool }) => tool],
                [
                  t('Command or path'),
                  (call) => (
                    <span key="subject" className="mono" title={subjectOf(call)}>
                      {subjectOf(call) || '–'}
                    </span>
                  ),
                ],
                [
                  t('Outcome'),
                  (call) => (
                    <span key="outcome" title={serverText(call.verdict.reason)}>
                      {outcomeOf(call)}
                    </span>
                  ),
                ],
                [t('Duration'), ({ durationMs }) => timeTaken(durationMs)],
              ]}
            />
          ) : (
            <Empty>{t('No calls')}</Empty>
          )
        }
      </Loaded>
      <More query={calls} />
    </>
  );
}
