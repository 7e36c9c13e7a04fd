import { OUTSIDE_PERMISSION, PROPOSE_SCHEDULE, REDO_STEP, REVIEW_PLAN } from '@muster/api';
import { visible } from '@muster/client';
import type { ReactNode } from 'react';
import { ProposedPlan } from '../chat/agents/proposed-plan.tsx';
import { Proposal, proposalIn } from '../schedules/proposal.tsx';
import { serverText } from '../words/explain.ts';
import { t } from '../words/t.ts';
import type { Request } from './request.ts';
import { RequestDetails } from './request-details.tsx';

interface Wording {
  title: string;
  about: string;
  /** What is decided on. */
  body: ReactNode;
  yes: string;
  no: string;
  noteLabel: string;
}

/** What an approval's card says. */
export function wordingOf(request: Request, hasNote: boolean): Wording {
  const { tool, reason, arguments: args } = request;
  const usual: Wording = {
    title: t('Allow {tool}?', { tool }),
    about: serverText(visible(reason)),
    body: <RequestDetails request={request} />,
    yes: t('Allow'),
    no: t('Skip'),
    noteLabel: t('A note for the model'),
  };
  switch (tool) {
    case PROPOSE_SCHEDULE:
      return {
        ...usual,
        title: t('Schedule “{name}”?', { name: visible(proposalIn(args).name) }),
        about: t('The agent proposes this. If you confirm, it runs unattended as you.'),
        body: <Proposal args={args} />,
        yes: t('Confirm'),
        no: t('Decline'),
      };
    case REVIEW_PLAN:
      return {
        title: t('Run this plan?'),
        about: t('No step has run yet. To have the plan changed, write a comment and ask for changes.'),
        body: <ProposedPlan args={args} />,
        yes: t('Approve'),
        no: hasNote ? t('Ask for changes') : t('Decline'),
        noteLabel: t('Comments on the plan'),
      };
    case REDO_STEP:
      return {
        ...usual,
        title: t('Run “{step}” again?', { step: visible(String(args.step)) }),
        about: t('It has already changed files or run commands, and none of that is undone first.'),
        body: <p className="wrapped">{visible(String(args.why))}</p>,
        yes: t('Run again'),
        no: t('Stop the plan'),
      };
    case OUTSIDE_PERMISSION:
      return {
        ...usual,
        title: t('Let the outside agent do this?'),
        about: `${usual.about} ${t('The agent does it by itself, so Muster has only its word for what that is.')}`,
      };
    default:
      return usual;
  }
}
