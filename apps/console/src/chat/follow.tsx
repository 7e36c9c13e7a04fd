import { type Follow, MAX_ROUNDS, routes, type SessionPullRequest, type SessionSummary } from '@muster/api';
import { type ReactNode, useState } from 'react';
import type { Save } from '../api/edits.ts';
import { useApi } from '../api/hooks.ts';
import { POLL_MS, useUserName } from '../api/lists.ts';
import { Button } from '../ui/button.tsx';
import { Item } from '../ui/card.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Checkbox, Field, Form, type FormValues } from '../ui/form.tsx';
import { ago, costText } from '../words/format.ts';
import { checkStateName, pullStateName, reviewName, stopReason } from '../words/pull-requests.ts';
import { t, tn } from '../words/t.ts';
import { briefWords, PullRequestIcon, TONES } from './pull-request-state.tsx';

const Outside = ({ url, children }: { url: string | null; children: ReactNode }): ReactNode =>
  url ? (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );

function Details({ pull }: { pull: SessionPullRequest }): ReactNode {
  const { number, url, title, branch, state, checks, reviews, openThreads, problem, readAt } = pull;
  const facts = [
    pullStateName(state),
    branch,
    openThreads > 0 && tn(openThreads, '1 unresolved thread', '{n} unresolved threads'),
    readAt && t('Last read: {when}', { when: ago(readAt) }),
  ];
  return (
    <section>
      <h3 className="wrapped">
        <Outside url={url}>{`#${number} ${title ?? ''}`}</Outside>
      </h3>
      <p className="muted small">{facts.filter(Boolean).join(' · ')}</p>
      {problem && <p className="notice bad">{problem}</p>}
      <ul className="items">
        {checks.map((check, at) => (
          <Item key={String(at)} title={<Outside url={check.url}>{check.name}</Outside>}>
            <span className={`badge ${TONES[check.state]}`}>{checkStateName(check.state)}</span>
          </Item>
        ))}
        {reviews.map((review) => (
          <Item key={review.author} title={<Outside url={review.url}>{`@${review.author}`}</Outside>}>
            <span className={`badge ${TONES[review.verdict]}`}>{reviewName(review.verdict)}</span>
          </Item>
        ))}
      </ul>
    </section>
  );
}

function FollowForm({
  session,
  follow,
  onSaved,
}: {
  session: SessionSummary;
  follow: Follow;
  onSaved(): void;
}): ReactNode {
  const nameOf = useUserName();
  const { isOn, userId, rounds, maxRounds, spentUsd, budgetUsd, stoppedFor } = follow;
  async function submit(entered: FormValues, save: Save): Promise<void> {
    const body = {
      isOn: entered.checked('follow'),
      maxRounds: entered.number('rounds'),
      budgetUsd: entered.usd('budget') ?? null,
    };
    await save(routes.setFollow, { params: session, body });
    onSaved();
  }
  return (
    <Form of={follow} onSubmit={submit} locked={session.right === 'read'}>
      {stoppedFor && (
        <p className="notice">{t('Following has stopped. {reason}', { reason: stopReason(stoppedFor) })}</p>
      )}
      <Checkbox
        label={t('Follow this pull request')}
        hint={t(
          'A review or a failed check starts a turn as you, which may push to it and answer there without asking.',
        )}
        name="follow"
        defaultChecked={isOn}
      />
      <FollowLimits maxRounds={maxRounds} budgetUsd={budgetUsd} />
      {userId && (isOn || stoppedFor) && (
        <p className="muted small">
          {t('Rounds so far: {n}, as {name}. Spent: {cost}', {
            n: rounds,
            name: nameOf(userId),
            cost: costText(spentUsd),
          })}
        </p>
      )}
    </Form>
  );
}

export const FollowLimits = ({ maxRounds, budgetUsd }: Pick<Follow, 'maxRounds' | 'budgetUsd'>): ReactNode => (
  <div className="pair">
    <Field
      label={t('Most rounds')}
      name="rounds"
      fills="maxRounds followRounds"
      type="number"
      min={1}
      max={MAX_ROUNDS}
      defaultValue={maxRounds}
    />
    <Field
      label={t('Their budget in US dollars')}
      name="budget"
      fills="budgetUsd followBudgetUsd"
      inputMode="decimal"
      placeholder={t('No limit')}
      defaultValue={budgetUsd ?? ''}
    />
  </div>
);

/** One line above the composer, which opens the checks, the reviews and the switch. */
export function PullRequestBar({ session }: { session: SessionSummary }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const params = { id: session.id };
  const options = { enabled: session.pullRequest !== undefined, refetchInterval: POLL_MS };
  const pulls = useApi(routes.listPullRequests, { params, query: { limit: 10 } }, options).data?.items ?? [];
  const follow = useApi(routes.getFollow, { params }, options).data;
  const pull = pulls.find(({ number }) => number === session.pullRequest?.number);
  if (!pull || !follow) return null;

  const brief = { ...pull, checks: pull.checksState };
  const verdict = (['changes_requested', 'approved'] as const).find((one) =>
    pull.reviews.some((review) => review.verdict === one),
  );
  const isLive = pull.state === 'open';
  return (
    <>
      <div className="cluster small">
        <Button look="quiet" aria-haspopup="dialog" onClick={() => setOpen(true)}>
          <PullRequestIcon pull={brief} />
          <span aria-hidden>{`#${pull.number} · ${briefWords(brief)}`}</span>
        </Button>
        {isLive && verdict && <span className={`badge off-phone ${TONES[verdict]}`}>{reviewName(verdict)}</span>}
        {pull.problem && <span className="badge bad">{t('The forge cannot be read')}</span>}
        <span className="grow" />
        {isLive && (
          <Button look="quiet" aria-haspopup="dialog" onClick={() => setOpen(true)}>
            {follow.isOn
              ? t('Following: {n} of {most} rounds', { n: follow.rounds, most: follow.maxRounds })
              : t('Not following')}
          </Button>
        )}
      </div>
      {isOpen && (
        <Dialog title={t('Checks and reviews')} onClose={() => setOpen(false)}>
          <div className="stack">
            {pulls.map((one) => (
              <Details key={one.id} pull={one} />
            ))}
            {isLive && <FollowForm session={session} follow={follow} onSaved={() => setOpen(false)} />}
          </div>
        </Dialog>
      )}
    </>
  );
}
