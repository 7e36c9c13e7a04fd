import type { Snapshot } from '@muster/transcript';
import { isAsking, isFlowCall, type Row, startingMessage } from '@muster/transcript';
import { ArrowDown } from 'lucide-react';
import { memo, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useSearchParams } from 'wouter';
import { z } from 'zod';
import { usePersistedStore } from '../persisted.ts';
import { FOCUSABLE_SCROLLER } from '../text/code.tsx';
import { Button } from '../ui/button.tsx';
import { Boundary } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import { ChildApproval } from './agents/child-approvals.tsx';
import { Flow } from './agents/flow.tsx';
import { ReportedCalls } from './agents/outside.tsx';
import { Answer, isFinalAnswer } from './answer.tsx';
import { useChat } from './chat-context.ts';
import { EARLIER_PX, type Earlier, EarlierTurns } from './earlier-turns.tsx';
import { Footer } from './footer.tsx';
import { MemoryNotice } from './memory-notice.tsx';
import { Message, Notice } from './message.tsx';
import { Step } from './step.tsx';
import { Timeline } from './timeline.tsx';
import { useLinkedRow } from './use-linked-row.ts';
import { useFollowEnd } from './use-scroll.ts';

/** The row at the top, where the person had scrolled away from the end. */
const Reading = z
  .object({ sessionId: z.string(), key: z.string(), turnId: z.string().optional() })
  .nullable()
  .catch(null);

/** The turns that the address names, or else the one that was being read. */
export function useWantedTurns(sessionId: string): string[] {
  const [search] = useSearchParams();
  const reading = usePersistedStore('reading', Reading);
  const [left] = useState(() => reading.get());
  const shownFirst = search.get('turn') ?? (left?.sessionId === sessionId && left.turnId);
  const timed = search.get('timeline');
  return useMemo(() => [shownFirst || [], timed || []].flat(), [shownFirst, timed]);
}

function contentOf(row: Row): ReactNode {
  switch (row.kind) {
    case 'message':
      return <Message row={row} />;
    case 'answer':
      return <Answer row={row} />;
    case 'call':
      return isFlowCall(row) ? <Flow row={row} /> : <Step row={row} />;
    case 'child-approval':
      return <ChildApproval approval={row.approval} />;
    case 'reported':
      return <ReportedCalls />;
    case 'notice':
      return <Notice row={row} />;
    case 'memory':
      return <MemoryNotice row={row} />;
    case 'footer':
      return <Footer row={row} />;
  }
}

const RowView = memo(
  ({ row, isMatch }: { row: Row; isMatch: boolean }): ReactNode => (
    <div className={`row row-${row.kind}`} aria-current={isMatch || undefined}>
      <Boundary>{contentOf(row)}</Boundary>
    </div>
  ),
);

const isBlank = (row: Row): boolean =>
  row.kind === 'answer' && !row.text.trim() && !row.reasoning.trim() && !row.end?.retryAt && !isFinalAnswer(row);

const waitsForPerson = (row: Row): boolean =>
  row.kind === 'child-approval' || (row.kind === 'call' && [row, ...row.nested].some(isAsking));

interface Props {
  snapshot: Snapshot;
  earlier: Earlier;
  sent: number;
}

/** Only the rows near the screen are drawn. `sent` grows when the person sends something, which brings the end back. */
export function Transcript({ snapshot, earlier, sent }: Props): ReactNode {
  const { id: sessionId } = useChat();
  const { turn } = snapshot;
  const rows = useMemo(
    () =>
      [...snapshot.rows.filter((row) => !isBlank(row)), startingMessage(snapshot)].filter((row) => row !== undefined),
    [snapshot],
  );
  const reading = usePersistedStore('reading', Reading);
  const { linked, isMatch } = useLinkedRow(rows);
  const [leftAt] = useState(() => {
    if (linked) return rows.indexOf(linked);
    return reading.get()?.sessionId === sessionId ? rows.findIndex(({ key }) => key === reading.get()?.key) : -1;
  });
  const list = useRef<VirtualizerHandle>(null);
  const { scroller, isFollowing, follow } = useFollowEnd(leftAt < 0);

  const [hadEarlier] = useState(earlier.exist);
  const firstKey = useRef(rows[0]?.key);
  const isJumping = useRef(false);

  const jumpTo = useEffectEvent((index: number): void => {
    if (index < 0) return;
    isJumping.current = true;
    follow(false);
    list.current?.scrollToIndex(index);
  });
  useLayoutEffect(() => jumpTo(leftAt), [leftAt]);
  // A search may lead to another row of the session that is open.
  const goToLinked = useEffectEvent(() => linked && jumpTo(rows.indexOf(linked)));
  useEffect(() => void (linked?.key && goToLinked()), [linked?.key]);
  useLayoutEffect(() => {
    firstKey.current = rows[0]?.key;
  });
  useEffect(() => void (sent && follow(true)), [sent, follow]);

  function onScrollEnd(): void {
    if (!list.current) return;
    const { scrollOffset, viewportSize } = list.current;
    const top = rows[list.current.findItemIndex(scrollOffset)];
    reading.set(top && !isFollowing ? { sessionId, key: top.key, turnId: top.turnId } : null);
    const isNearTop = !isFollowing && !isJumping.current && scrollOffset < 2 * viewportSize;
    if (isNearTop && earlier.exist && !earlier.isLoading) earlier.load();
    isJumping.current = false;
  }
  // Each keeps the note that is being typed in it, and hears its keys.
  const asking =
    turn?.isWaiting || snapshot.hasRunningChildren
      ? rows.flatMap((row, index) => (waitsForPerson(row) ? index : []))
      : [];

  return (
    <div className="transcript-frame">
      <section
        ref={scroller}
        className="transcript"
        aria-label={t('Conversation')}
        {...FOCUSABLE_SCROLLER}
        // What is being opened stays where it is.
        onClickCapture={({ target }) =>
          target instanceof Element &&
          target.closest('.fold[aria-expanded=false], .changed-file, .review') &&
          follow(false)
        }
      >
        <div className="column">
          {hadEarlier && <EarlierTurns {...earlier} />}
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={rows}
            bufferSize={500}
            keepMounted={asking}
            startMargin={hadEarlier ? EARLIER_PX : 0}
            shift={hadEarlier && rows[0]?.key !== firstKey.current}
            onScrollEnd={onScrollEnd}
          >
            {(row) => <RowView key={row.key} row={row} isMatch={isMatch && row === linked} />}
          </Virtualizer>
        </div>
      </section>
      <Timeline snapshot={snapshot} />
      {!isFollowing && (
        <Button className="to-end" icon={ArrowDown} onClick={() => follow(true)}>
          {turn?.isWaiting ? t('Waiting for a decision') : t('To the end')}
        </Button>
      )}
    </div>
  );
}
