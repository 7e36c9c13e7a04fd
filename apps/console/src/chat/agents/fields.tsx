import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRoles } from '../../api/lists.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { optionsOf, Select } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';

/** `inherited` says what it means to choose none. */
export function RoleField({
  label,
  role,
  inherited,
}: {
  label: string;
  role: string | null | undefined;
  inherited?: string;
}): ReactNode {
  const names = new Set([...(useRoles().data ?? []).map(({ name }) => name), ...(role ? [role] : [])]);
  const options = [...(inherited ? [['', inherited] as const] : []), ...optionsOf([...names])];
  return <Select label={label} name="role" defaultValue={role ?? ''} options={options} />;
}

interface Props<Item> {
  initial: readonly Item[];
  blank: Item;
  most: number;
  adding: string;
  children(item: Item, n: number): ReactNode;
}

/** Lines of a form that can be added and removed. There is always one. */
export function RowsOf<Item>({ initial, blank, most, adding, children }: Props<Item>): ReactNode {
  const [rows, setRows] = useState(initial.map((item, key) => ({ item, key })));
  return (
    <>
      {rows.map(({ item, key }, index) => (
        <div key={key} className="check-row">
          {children(item, index + 1)}
          <IconButton
            icon={X}
            label={t('Remove line {n}', { n: index + 1 })}
            disabled={rows.length === 1}
            onClick={() => setRows(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button
          icon={Plus}
          disabled={rows.length >= most}
          onClick={() => setRows([...rows, { item: blank, key: (rows.at(-1)?.key ?? 0) + 1 }])}
        >
          {adding}
        </Button>
      </div>
    </>
  );
}
