import type { Approval, Finding, Memory, UnknownCall } from '@muster/api';
import { useUserName } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { toast } from '../ui/toast.tsx';
import { findingName } from '../words/names.ts';
import { t } from '../words/t.ts';

// The first decision stands, and the server answers a second with it. The card is then gone, so this is said in a toast.

const SHOWN_CHARS = 200;

interface Decision {
  decision: 'allow' | 'deny';
  note?: string | undefined;
  remember?: unknown;
}

const sayTooLate = (what: string): void => toast(`${what} ${t('Your choice changed nothing.')}`, true);

function describe({ status, question, note }: Approval, name: string): string {
  switch (status) {
    case 'allowed':
      return question
        ? t('{name} had already answered: “{answer}”.', { name, answer: note?.slice(0, SHOWN_CHARS) ?? '' })
        : t('{name} had already allowed this.', { name });
    case 'denied':
      return t('{name} had already declined this.', { name });
    case 'expired':
      return t('This request had expired.');
    case 'pending':
    case 'cancelled':
      return t('The turn had been stopped.');
  }
}

/** The note comes back masked, so only a note without placeholders can be compared. */
export const isAnsweredWith = ({ note }: Approval, answer: string): boolean =>
  note === answer || Boolean(note?.includes('[secret:'));

/** Says so if the approval did not end as the reader decided. */
export function useCheckApproval(): (approval: Approval, wanted: Decision) => void {
  const { id } = useMe();
  const nameOf = useUserName();
  return (approval, { decision, note, remember }) => {
    const isOwn =
      approval.decidedBy === id &&
      approval.status === (decision === 'allow' ? 'allowed' : 'denied') &&
      (!remember || approval.saved.length > 0) &&
      (!approval.question || !note || isAnsweredWith(approval, note));
    if (!isOwn) sayTooLate(describe(approval, nameOf(approval.decidedBy)));
  };
}

export function useCheckFinding(): (call: UnknownCall, wanted: Finding) => void {
  const nameOf = useUserName();
  return ({ finding, foundBy }, wanted) => {
    if (finding && finding !== wanted)
      sayTooLate(
        t('{name} had already recorded “{finding}”.', { name: nameOf(foundBy), finding: findingName(finding) }),
      );
  };
}

export function checkProposal({ status }: Memory, wanted: Memory['status']): void {
  if (status !== wanted)
    sayTooLate(status === 'active' ? t('This had already been remembered.') : t('This had already been skipped.'));
}
