import { type Budget, WARNING_SHARE } from '@muster/contracts';
import { Money } from './money.ts';

type Named = Budget & {
  ofRound: boolean;
  workspaceName: string | null;
  userName: string | null;
  scheduleName: string | null;
};

const PERIODS = { day: 'daily', month: 'monthly', total: 'total' };

export function describeBudget({ period, ofRound, sessionId, scheduleName, workspaceName, userName }: Named): string {
  if (ofRound) return 'What was left of the budget for following the pull request';
  const whose = [
    userName,
    sessionId && 'one session',
    scheduleName && `schedule ${scheduleName}`,
    workspaceName && `workspace ${workspaceName}`,
  ];
  return `The ${PERIODS[period]} budget of ${whose.filter(Boolean).join(' in ') || 'the team'}`;
}

export const describeSpending = ({ spentUsd, limitUsd }: Budget): string => `$${spentUsd} of $${limitUsd} is spent`;

export function describeWarning(budget: Named): string {
  const { spentUsd, limitUsd, neededUsd } = budget;
  return neededUsd && Money.mul(limitUsd, WARNING_SHARE).greaterThan(spentUsd)
    ? `${describeBudget(budget)} will soon have too little left: ${describeSpending(budget)}, and a recent call needed room for $${neededUsd}.`
    : `${describeBudget(budget)} is over 80% used: ${describeSpending(budget)}.`;
}

/** Why a call is not made, for whoever sent its turn. `leastUsd` is undefined for a model without prices. */
export function explainRefusal(budget: Named, model: string, leastUsd: string | undefined): string {
  if (leastUsd === undefined && budget.unpriced === 'refuse')
    return `${describeBudget(budget)} refuses ${model}, whose cost is unknown. Give the model prices, or let the budget allow unpriced models.`;
  const resets = budget.resetsAt
    ? `It starts anew at ${budget.resetsAt.slice(0, 16).replace('T', ' ')} UTC, or whoever set it can raise it.`
    : budget.ofRound
      ? 'Switch following on again to go on.'
      : 'Whoever set it can raise it.';
  if (!leastUsd || budget.status === 'spent')
    return `${describeBudget(budget)} is used up: ${describeSpending(budget)}. ${resets}`;
  const needs = `the call's input and a short answer could cost $${leastUsd}`;
  return `${describeBudget(budget)} has too little left for the next call: ${describeSpending(budget)}, and ${needs}. ${resets}`;
}
