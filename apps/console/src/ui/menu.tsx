import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton } from './button.tsx';

export interface MenuItem {
  label: string;
  detail?: string;
  icon?: LucideIcon;
  isChosen?: boolean;
  isDanger?: boolean;
  run(): unknown;
}

interface MenuProps {
  items: (MenuItem | false)[];
  /** The button, or the name of the usual one with three dots. */
  trigger: ReactElement | string;
  align?: 'start' | 'end';
}

export function Menu({ items, trigger, align = 'end' }: MenuProps): ReactNode {
  // A modal one adds a style element, which the content security policy forbids.
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>
        {typeof trigger === 'string' ? <IconButton icon={Ellipsis} label={trigger} /> : trigger}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {items.map(
            (item, index) =>
              item && (
                <Dropdown.Item
                  // biome-ignore lint/suspicious/noArrayIndexKey: two workspaces can have one name.
                  key={index}
                  className={item.isDanger ? 'option bad' : 'option'}
                  {...(item.isChosen !== undefined && { role: 'menuitemradio', 'aria-checked': item.isChosen })}
                  // After the menu has given the focus back, so that a dialog can take it.
                  onSelect={() => setTimeout(item.run, 10)}
                >
                  {item.icon && <item.icon />}
                  <span className="grow">
                    {item.label}
                    {item.detail && <small>{item.detail}</small>}
                  </span>
                  {item.isChosen && <Check />}
                </Dropdown.Item>
              ),
          )}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
