import { type CountedRule, routes, type WorkspaceSummary } from '@muster/api';
import { CalendarClock, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { client } from '../../api/cache.ts';
import { useAction, usePages } from '../../api/hooks.ts';
import { useSchedule, useUserName, useWorkspaces } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { LastWorkspace } from '../../chat/new-session.tsx';
import { usePersisted } from '../../persisted.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Empty, Item, Loaded, Locked, More } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { BareSelect } from '../../ui/form.tsx';
import { toast } from '../../ui/toast.tsx';
import { ago } from '../../words/format.ts';
import { effectName, matchName } from '../../words/names.ts';
import { t, tn } from '../../words/t.ts';
import { DryRun } from './dry-run.tsx';
import { EffectBadge, NewRuleDialog } from './new-rule.tsx';

const whySuspended = ({ suspended, source }: CountedRule): string =>
  suspended === 'no_rights'
    ? t('Its author may no longer work here. Add it again to put it back in force.')
    : source === 'learned'
      ? t('Learned rules do not count while a second person must approve.')
      : t('A second person must approve here. An owner can add it again to put it back in force.');

const useLinkedRuleId = (): string | null => useSearchParams()[0].get('rule');

export function RuleItem({ rule, mayRevoke }: { rule: CountedRule; mayRevoke: boolean }): ReactNode {
  const name = useUserName()(rule.createdBy);
  const [path] = useLocation();
  const schedule = useSchedule(rule.scheduleId);
  const isLinked = useLinkedRuleId() === rule.id;
  const schedulePage = `/schedules/${rule.scheduleId}`;
  const revoke = useAction(async () => {
    if (
      await confirm({
        title: t('Revoke this rule?'),
        text: `${effectName(rule.effect)}: ${matchName(rule)}`,
        action: t('Revoke'),
      })
    )
      await client.call(routes.deleteRule, { params: { ruleId: rule.id } });
  });
  const facts = [
    rule.source === 'learned' ? t('Learned from the approvals of {name}', { name }) : t('Added by {name}', { name }),
    rule.source === 'manual' && rule.userId && t('For one person only'),
    rule.sessionId && t('For one session'),
    rule.lastUsedAt
      ? `${tn(rule.uses, 'Decided {n} call', 'Decided {n} calls')} · ${t('Last used: {when}', { when: ago(rule.lastUsedAt) })}`
      : t('Never used'),
  ];
  return (
    <Item
      isCurrent={isLinked}
      title={
        <>
          <EffectBadge effect={rule.effect} />
          <code>{matchName(rule)}</code>
          {rule.suspended && <span className="badge warn">{t('Suspended')}</span>}
          {rule.scheduleId && path !== schedulePage && (
            <Link className="badge" href={schedulePage}>
              <CalendarClock />
              {t('Only for the schedule “{name}”', { name: schedule?.name ?? '…' })}
            </Link>
          )}
        </>
      }
      detail={
        <>
          {facts.filter(Boolean).join(' · ')}
          {rule.suspended && <div className="warn">{whySuspended(rule)}</div>}
        </>
      }
    >
      {rule.source === 'team' && <Locked>{t('Team')}</Locked>}
      {mayRevoke && (
        <Button look="quiet" onClick={() => revoke.mutate()}>
          {t('Revoke')}
        </Button>
      )}
    </Item>
  );
}

/** A workspace's own rules or, without one, the team's. */
function RuleList({ workspace, ifNone }: { workspace?: WorkspaceSummary; ifNone: string }): ReactNode {
  const me = useMe();
  const rules = usePages(
    routes.listRules,
    { query: workspace ? { workspaceId: workspace.id } : { source: 'team' } },
    { staleTime: 0 },
  );
  const linkedId = useLinkedRuleId();
  const { fetchNextPage } = rules;
  const isMissing = linkedId !== null && rules.data?.every(({ id }) => id !== linkedId);
  const looksOn = isMissing && rules.hasNextPage && !rules.isFetching && !rules.isError;
  useEffect(() => void (looksOn && fetchNextPage()), [looksOn, fetchNextPage]);
  const mayRevoke = ({ createdBy }: CountedRule): boolean =>
    workspace
      ? workspace.right === 'manage' || (workspace.right === 'write' && createdBy === me.id)
      : me.role === 'admin';
  function list(all: CountedRule[]): ReactNode {
    const own = all.filter(({ source }) => !workspace || source !== 'team');
    const hasAlways = own.some((rule) => rule.effect === 'allow' && rule.createdBy === me.id && !rule.scheduleId);
    return own.length ? (
      <>
        <ul className="items">
          {own.map((rule) => (
            <RuleItem key={rule.id} rule={rule} mayRevoke={mayRevoke(rule)} />
          ))}
        </ul>
        {workspace && workspace.right !== 'read' && (hasAlways || rules.hasNextPage) && (
          <ForgetButton workspace={workspace} />
        )}
      </>
    ) : (
      <Empty>{ifNone}</Empty>
    );
  }
  return (
    <>
      {workspace && isMissing && !rules.hasNextPage && (
        <p className="notice">{t('The rule that you followed a link to has been revoked.')}</p>
      )}
      <Loaded query={rules}>{list}</Loaded>
      <More query={rules} />
    </>
  );
}

function ForgetButton({ workspace: { id, name } }: { workspace: WorkspaceSummary }): ReactNode {
  const forget = useAction(async () => {
    const text = t('What you have allowed for good in {name} will ask again. The rules of schedules stay.', { name });
    if (!(await confirm({ title: t('Revoke all your allow rules?'), text, action: t('Revoke') }))) return;
    const { revoked } = await client.call(routes.forgetLearnedRules, { params: { id }, query: { saved: true } });
    toast(t('Rules revoked: {n}', { n: revoked }));
  });
  return (
    <div>
      <Button onClick={() => forget.mutate()}>{t('Revoke all my “Always” rules')}</Button>
    </div>
  );
}

export function RulesPage(): ReactNode {
  const me = useMe();
  const workspaces = useWorkspaces().data ?? [];
  const [lastId, setLastId] = usePersisted('workspace', LastWorkspace);
  const [linked, setLinked] = useSearchParams();
  const workspace = workspaces.find(({ id }) => id === (linked.get('workspace') ?? lastId)) ?? workspaces[0];
  const [adding, setAdding] = useState<{ workspaceId?: string }>();
  const actions = workspace && (
    <>
      <BareSelect
        aria-label={t('Workspace')}
        value={workspace.id}
        onChange={({ target }) => {
          setLastId(target.value);
          setLinked({}, { replace: true });
        }}
        options={workspaces.map(({ id, name }) => [id, name])}
      />
      {workspace.right !== 'read' && (
        <Button icon={Plus} onClick={() => setAdding({ workspaceId: workspace.id })}>
          {t('New rule')}
        </Button>
      )}
    </>
  );
  return (
    <>
      <Card
        title={t('The team’s rules')}
        about={t('They hold in every workspace, and nothing there can loosen them.')}
        lock={me.role !== 'admin' && t('Set by admins')}
        actions={
          <Button icon={Plus} onClick={() => setAdding({})}>
            {t('New team rule')}
          </Button>
        }
      >
        <RuleList ifNone={t('There are none. An admin can have calls ask, or deny them, everywhere.')} />
      </Card>
      {workspace && (
        <>
          <Card
            title={t('A workspace’s rules')}
            about={t('A deny always wins, and otherwise the more specific rule.')}
            actions={actions}
          >
            <RuleList
              workspace={workspace}
              ifNone={t('There are none yet. Add one, or choose “Always” when a turn asks.')}
            />
          </Card>
          <DryRun key={workspace.id} workspace={workspace} />
        </>
      )}
      {adding && <NewRuleDialog workspaceId={adding.workspaceId} onClose={() => setAdding(undefined)} />}
    </>
  );
}
