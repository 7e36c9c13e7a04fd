import { Command } from 'cmdk';
import { Check, Search } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Dialog } from './dialog.tsx';
import type { MenuItem } from './menu.tsx';

interface Choice extends MenuItem {
  id: string;
  aside?: string;
}

interface PickerProps {
  title: string;
  search: string;
  onSearch(text: string): void;
  groups: { heading: string; choices: Choice[] }[];
  /** Stands below the choices: that there are none, or what went wrong. */
  children?: ReactNode;
  onClose(): void;
}

export const hasWords = (text: string, search: string): boolean =>
  search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));

/** A list to type into and pick from. The caller does the searching. */
export function Picker({ title, search, onSearch, groups, children, onClose }: PickerProps): ReactNode {
  // Choices come and go as the person types and as answers arrive. Until the person moves, Enter takes the first.
  const [moved, setMoved] = useState<{ search: string; id: string }>();
  const isMoving = useRef(false);
  const all = groups.flatMap(({ choices }) => choices);
  const current =
    all.find(({ id }) => moved?.search === search && id === moved.id) ??
    all.find(({ isChosen }) => isChosen && !search) ??
    all[0];
  function noteGesture(event: object): void {
    isMoving.current = !('key' in event) || /^(Arrow|Home|End)/.test(String(event.key));
  }
  function pick(choice: Choice): void {
    onClose();
    choice.run();
  }
  return (
    <Dialog title={title} shape="palette" onClose={onClose}>
      <Command
        label={title}
        shouldFilter={false}
        vimBindings={false}
        loop
        value={current?.id ?? ''}
        onValueChange={(id) => isMoving.current && setMoved({ search, id })}
        onKeyDownCapture={noteGesture}
        onPointerMoveCapture={noteGesture}
      >
        <div className="palette-search">
          <Search />
          <Command.Input value={search} onValueChange={onSearch} placeholder={title} maxLength={200} />
        </div>
        <Command.List label={title}>
          {groups
            .filter(({ choices }) => choices.length)
            .map(({ heading, choices }) => (
              <Command.Group key={heading} heading={heading}>
                {choices.map((choice) => (
                  <Command.Item key={choice.id} value={choice.id} className="option" onSelect={() => pick(choice)}>
                    {choice.icon && <choice.icon />}
                    <span className="grow clipped">
                      {choice.label}
                      {choice.detail && <small className="clipped">{choice.detail}</small>}
                    </span>
                    {choice.aside && <span className="muted small aside">{choice.aside}</span>}
                    {choice.isChosen && <Check />}
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
        {children}
      </Command>
    </Dialog>
  );
}
