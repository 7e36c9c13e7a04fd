import { hasCommandCheck, onlyReadsWithoutRules, routes, type Schedule } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAll } from '../api/hooks.ts';
import { POLL_MS, useScheduleRules, useWorkspace } from '../api/lists.ts';
import { BudgetDialog } from '../settings/operating/budget-dialog.tsx';
import { BudgetItem } from '../settings/operating/budgets.tsx';
import { NewRuleDialog } from '../settings/rules/new-rule.tsx';
import { RuleItem } from '../settings/rules/rules.tsx';
import { Button } from '../ui/button.tsx';
import { Card, Empty, Listed, Loaded } from '../ui/card.tsx';
import { t } from '../words/t.ts';

function whatRulesDo({ mode, approvalSeconds }: Schedule): string {
  if (mode === 'auto') return t('Its runs are in mode Auto. Only its own rules let them do more.');
  return approvalSeconds
    ? t('Only the schedule’s own rules, or an approver, let its agent write or run anything.')
    : t('Only the schedule’s own rules let its agent write or run anything.');
}

export function ScheduleRules({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, workspaceId, right } = schedule;
  const ofChecks = hasCommandCheck(schedule) && t('The commands of its checks need no rule, and can write.');
  const rules = useScheduleRules(id);
  const workspace = useWorkspace(workspaceId);
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title={t('Rules')}
      about={[whatRulesDo(schedule), ofChecks].filter(Boolean).join(' ')}
      lock={right !== 'manage' && t('Set by its owner')}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t('New rule')}
        </Button>
      }
    >
      <Listed
        query={rules}
        ifNone={onlyReadsWithoutRules(schedule) ? t('There are none, so its runs can only read.') : t('None')}
      >
        {(rule) => (
          <RuleItem key={rule.id} rule={rule} mayRevoke={right === 'manage' || workspace?.right === 'manage'} />
        )}
      </Listed>
      {isAdding && <NewRuleDialog workspaceId={workspaceId} scheduleId={id} onClose={() => setAdding(false)} />}
    </Card>
  );
}

export function ScheduleBudgets({ schedule: { id, right } }: { schedule: Schedule }): ReactNode {
  const budgets = useAll(routes.listBudgets, {}, { refetchInterval: POLL_MS });
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title={t('Budgets')}
      about={t('Those of its owner, its workspace and the team bind it too.')}
      lock={right === 'read' && t('Set by its owner')}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t('New budget')}
        </Button>
      }
    >
      <Loaded query={budgets}>
        {(all) => {
          const own = all.filter(({ scheduleId }) => scheduleId === id);
          return own.length ? (
            <ul className="items">
              {own.map((budget) => (
                <BudgetItem key={budget.id} budget={budget} />
              ))}
            </ul>
          ) : (
            <Empty>{t('It has no budget of its own.')}</Empty>
          );
        }}
      </Loaded>
      {isAdding && <BudgetDialog scheduleId={id} onClose={() => setAdding(false)} />}
    </Card>
  );
}
