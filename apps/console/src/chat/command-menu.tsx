import { routes, type SlashCommand } from '@muster/api';
import { type KeyboardEvent, type ReactNode, type TextareaHTMLAttributes, useId, useState } from 'react';
import { useApi } from '../api/hooks.ts';
import { t } from '../words/t.ts';

const SHOWN = 8;
const FRESH_MS = 10_000;
const TYPED = /^\/([^\s/]*)(\s|$)/;

type Command = Pick<SlashCommand, 'name' | 'description' | 'argumentHint' | 'problem'>;

/** In the person's language. The console answers `/fast` and `/btw` by itself. */
const ownCommands = (): Command[] => [
  { name: 'fast', argumentHint: 'on | off | status', description: '' },
  { name: 'btw', argumentHint: t('a side question, which stays out of the history'), description: '' },
  { name: 'compact', argumentHint: `[${t('what the summary should dwell on')}]`, description: '' },
  { name: 'plan', argumentHint: t('goal'), description: '' },
  { name: 'pipeline', argumentHint: `implementer,reviewer ${t('goal')}`, description: '' },
];

/** The name itself is first, and then those that begin so. */
function matching(commands: readonly Command[], start: string): Command[] {
  const rankOf = ({ name }: Command): number =>
    name.toLowerCase() === start ? 0 : name.toLowerCase().startsWith(start) ? 1 : 2;
  return commands.filter(({ name }) => name.toLowerCase().includes(start)).sort((a, b) => rankOf(a) - rankOf(b));
}

interface CommandMenu {
  menu: ReactNode;
  /** How the command that has been typed is used. */
  hint: string;
  /** For the text box. */
  aria: TextareaHTMLAttributes<HTMLTextAreaElement>;
  /** True if the menu has taken the key. */
  onKeyDown(event: KeyboardEvent): boolean;
}

/** Completes the slash command that a draft begins with. */
export function useCommandMenu(
  text: string,
  { workspaceId = '', sessionId }: { workspaceId: string | undefined; sessionId: string | undefined },
  setText: (text: string) => void,
): CommandMenu {
  const id = useId();
  const [moved, setMoved] = useState<{ text: string; at: number }>();
  const [closedFor, setClosedFor] = useState<string>();
  const [, word, space] = TYPED.exec(text) ?? [];
  const { data } = useApi(
    routes.listSlashCommands,
    { params: { id: workspaceId }, query: { sessionId } },
    { enabled: word !== undefined && workspaceId !== '', staleTime: FRESH_MS },
  );
  const all = [...(data?.items.filter(({ source }) => source !== 'built_in') ?? []), ...ownCommands()];
  const found = word === undefined ? [] : matching(all, word.toLowerCase());
  const exact = found.find(({ name }) => name.toLowerCase() === word?.toLowerCase());
  const options = space || closedFor === text ? [] : found;
  const hasMoved = moved?.text === text;
  const at = hasMoved ? Math.min(moved.at, options.length - 1) : 0;
  const first = Math.max(0, at - SHOWN + 1);
  const complete = ({ name }: Command): void => setText(`/${name} `);

  function onKeyDown(event: KeyboardEvent): boolean {
    const chosen = options[at];
    if (!chosen || event.shiftKey || event.metaKey || event.ctrlKey) return false;
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (step !== undefined) setMoved({ text, at: (at + step) % options.length });
    else if (event.key === 'Escape') setClosedFor(text);
    else if (event.key === 'Tab' || (event.key === 'Enter' && chosen !== exact)) complete(chosen);
    else return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  const menu = options.length > 0 && (
    <div id={id} role="listbox" aria-label={t('Slash commands')} className="command-menu">
      {options.slice(first, first + SHOWN).map((command, offset) => (
        <button
          key={command.name}
          id={`${id}-${first + offset}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={first + offset === at}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => complete(command)}
        >
          <strong>/{command.name}</strong> {command.argumentHint}{' '}
          <span className="muted">{command.problem ?? command.description}</span>
        </button>
      ))}
    </div>
  );
  return {
    menu,
    hint: exact && !menu ? (exact.problem ?? `/${exact.name} ${exact.argumentHint}`) : '',
    aria: menu ? { 'aria-controls': id, 'aria-activedescendant': `${id}-${at}` } : {},
    onKeyDown,
  };
}
