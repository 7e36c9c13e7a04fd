import type { TerminalEnd } from '@muster/api';
import { TerminalLink } from '@muster/client/terminal-link';
import type { Terminal } from '@xterm/xterm';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { client } from '../api/cache.ts';
import { useChat } from '../chat/chat-context.ts';
import { refreshFiles } from '../files/refresh-files.ts';
import { useStore } from '../store.ts';
import { Button } from '../ui/button.tsx';
import { Problem } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import { pendingCommand } from './panel-state.ts';
import { mountTerminal } from './xterm.ts';

type Status = { kind: 'up' | 'down' } | { kind: 'ended'; end: TerminalEnd } | { kind: 'failed'; error: unknown };

interface Props {
  terminalId?: string;
  callId?: string;
  onEnd(): void;
}

/** What a phone's keyboard lacks. */
const KEYS = { Esc: '\x1b', Tab: '\t', '^C': '\x03', '^D': '\x04', '↑': '\x1bOA', '↓': '\x1bOB' };

/** Only a bracketed paste is sure not to run, and a control character could end one early. */
function pastePending(terminal: Terminal): void {
  const command = pendingCommand.get();
  if (command === undefined || !terminal.modes.bracketedPasteMode || terminal.buffer.active.type !== 'normal') return;
  pendingCommand.set(undefined);
  terminal.paste(command.replace(/[^\P{Cc}\n\t]/gu, '').trimEnd());
  terminal.focus();
}

/** One shell, or one background process. */
export function Screen({ terminalId, callId = '', onEnd }: Props): ReactNode {
  const { id } = useChat();
  const element = useRef<HTMLDivElement>(null);
  const type = useRef<(text: string) => void>(undefined);
  const [status, setStatus] = useState<Status>({ kind: 'up' });
  const [attempt, setAttempt] = useState(0);
  const isWaiting = useStore(pendingCommand) !== undefined && terminalId !== undefined && status.kind === 'up';
  const ended = useEffectEvent(onEnd);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new attempt connects again
  useEffect(() => {
    if (!element.current) return undefined;
    const { terminal, dispose } = mountTerminal(element.current, terminalId !== undefined);
    let isUp = false;
    let settling: ReturnType<typeof setTimeout> | undefined;
    // A replay passes old prompts, so only one that stays counts.
    const pasteSoon = (): void => {
      clearTimeout(settling);
      if (terminalId) settling = setTimeout(() => isUp && pastePending(terminal), 150);
    };
    const link = new TerminalLink(client, terminalId ? { id, terminalId } : { id, callId }, {
      onOutput: (text, done) => terminal.write(text, done),
      onConnection(isNowUp) {
        isUp = isNowUp;
        setStatus({ kind: isUp ? 'up' : 'down' });
        pasteSoon();
      },
    });
    link.ended
      .finally(() => {
        isUp = false;
      })
      .then(
        (end) => {
          if (!end) return;
          setStatus({ kind: 'ended', end });
          ended();
        },
        (error) => setStatus({ kind: 'failed', error }),
      );
    if (terminalId) {
      type.current = (text) => terminal.input(text);
      link.resize({ columns: terminal.cols, rows: terminal.rows });
      terminal.onResize(({ cols, rows }) => link.resize({ columns: cols, rows }));
      terminal.onData((text) => link.type(text));
      terminal.onWriteParsed(pasteSoon);
      // Nothing says that a shell has saved a file, but it draws something when it has.
      terminal.onWriteParsed(refreshFiles);
      terminal.focus();
    }
    const unsubscribe = pendingCommand.subscribe(pasteSoon);
    return () => {
      unsubscribe();
      clearTimeout(settling);
      link.close();
      dispose();
    };
  }, [id, terminalId, callId, attempt]);

  return (
    <>
      <div className="terminal-screen" ref={element} />
      <div className="muted small" role="status">
        {status.kind === 'down' && t('The connection was lost. Reconnecting…')}
        {status.kind === 'ended' &&
          (status.end.reason
            ? `${t('It has ended.')} ${status.end.reason}`
            : t('It ended with exit code {code}.', { code: String(status.end.code) }))}
        {isWaiting && t('The command goes in at the next prompt.')}
      </div>
      {status.kind === 'failed' && <Problem error={status.error} onRetry={() => setAttempt(attempt + 1)} />}
      {terminalId && status.kind === 'up' && (
        <div className="terminal-keys">
          {Object.entries(KEYS).map(([name, text]) => (
            <Button key={name} onMouseDown={(event) => event.preventDefault()} onClick={() => type.current?.(text)}>
              {name}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
