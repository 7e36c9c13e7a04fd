import {
  APPLY_PATCH,
  checklistIn,
  REPORTED_CALL,
  REVIEW_PLAN,
  SESSION_FOLDER,
  SET_UP,
  type ToolCall,
} from '@muster/api';
import { isCommand, subjectOf } from '@muster/client';
import { diffOfCall } from '@muster/client/call-diff';
import type { CallRow } from '@muster/transcript';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { z } from 'zod';
import { Code, FOCUSABLE_SCROLLER, languageOf } from '../text/code.tsx';
import { Diff } from '../text/diff.tsx';
import { renderTerminalText } from '../text/terminal.ts';
import { CopyButton } from '../ui/button.tsx';
import { serverText } from '../words/explain.ts';
import { t } from '../words/t.ts';
import { ProposedPlan } from './agents/proposed-plan.tsx';
import { useChat } from './chat-context.ts';
import { ChecklistItems } from './checklist.tsx';
import { savedUrl } from './saved-files.tsx';

const SHOWN_CHARS = 40_000;

/** A command's end is what matters, so that stays in view unless the person scrolls up. */
export function Output({ text, showsEnd }: { text: string; showsEnd: boolean }): ReactNode {
  const ref = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(showsEnd);
  useLayoutEffect(() => void (isAtEnd.current && ref.current?.scrollTo({ top: ref.current.scrollHeight })));
  return (
    <div className="code output">
      <pre
        ref={ref}
        {...FOCUSABLE_SCROLLER}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          isAtEnd.current = scrollHeight - scrollTop - clientHeight < 8;
        }}
      >
        {text.length > SHOWN_CHARS && '…'}
        {renderTerminalText(text.slice(-SHOWN_CHARS)).trimEnd()}
      </pre>
      <CopyButton text={text} label={t('Copy the output')} />
    </div>
  );
}

function Arguments({ call: { name, arguments: args } }: { call: ToolCall }): ReactNode {
  if (name === 'run_code') return <Code className="output" text={String(args.input)} language="javascript" />;
  if (name === 'run_script' && typeof args.source === 'string') {
    const { source, language, ...rest } = args;
    return (
      <>
        <Code className="output" text={source} language={String(language)} />
        {Object.keys(rest).length > 0 && <Code className="output" text={JSON.stringify(rest)} language="json" />}
      </>
    );
  }
  if (name === APPLY_PATCH) return <Code className="output" text={String(args.input)} language="diff" />;
  if (name === SET_UP)
    return args.way !== 'stored' && <Code className="output" text={String(args.script)} language="bash" />;
  if (name === REVIEW_PLAN) return <ProposedPlan args={args} />;
  if (name === REPORTED_CALL)
    return typeof args.input === 'string' && <Code className="output" text={args.input} language="json" />;
  if (name === 'bash')
    return args.command !== subjectOf(args) && <Code className="output" text={String(args.command)} language="bash" />;
  const isAllInLine = Object.keys(args).length <= 1 && Object.values(args).every((value) => value === subjectOf(args));
  return !isAllInLine && <Code className="output" text={JSON.stringify(args, null, 2)} language="json" />;
}

export function StepDetail({ row: { call, asked, output, result } }: { row: CallRow }): ReactNode {
  const { id } = useChat();
  const diff = useMemo(
    () => asked?.diff ?? diffOfCall(call, (path) => t('{path} is deleted', { path })),
    [asked, call],
  );
  const checklist = checklistIn(call);
  if (checklist && result?.status === 'ok') return <ChecklistItems checklist={checklist} />;
  const text = result ? result.text.replace(/\n?\[exit code \d+]$/, '') : output;
  const whole = z.string().startsWith(`${SESSION_FOLDER}/`).safeParse(result?.structuredContent?.full_log_ref).data;
  return (
    <>
      {diff ? (
        <Diff diff={diff} language={languageOf(String(call.arguments.path))} unnumbered={!asked?.diff} />
      ) : (
        <Arguments call={call} />
      )}
      {text.trim() && !(diff && result?.status === 'ok' && !text.includes('\n')) && (
        <Output text={result?.status === 'denied' ? serverText(text) : text} showsEnd={isCommand(call.name)} />
      )}
      {whole && (
        <a className="small" download href={savedUrl(id, whole)}>
          {t('Download all of the output')}
        </a>
      )}
    </>
  );
}
