import { MEMORY_LIMITS, type Memory, MemoryKind, type MemoryPlace, routes } from '@muster/api';
import { Check, Pencil, Pin, PinOff, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { client } from '../api/cache.ts';
import type { Save } from '../api/edits.ts';
import { useAction } from '../api/hooks.ts';
import { Item } from '../ui/card.tsx';
import { confirm } from '../ui/confirm.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form, type FormValues, Lines, optionsOf, Select } from '../ui/form.tsx';
import { Menu } from '../ui/menu.tsx';
import { ago } from '../words/format.ts';
import { memoryKindName } from '../words/names.ts';
import { t, tn } from '../words/t.ts';

type Edited = { memory: Memory } | { place: MemoryPlace };

export function EntryDialog({ onClose, ...edited }: Edited & { onClose(): void }): ReactNode {
  const memory = 'memory' in edited ? edited.memory : undefined;
  async function submit(entered: FormValues, save: Save): Promise<void> {
    const importance = entered.given('importance');
    const body = {
      text: entered.text('text'),
      kind: MemoryKind.parse(entered.text('kind')),
      importance: importance ? Number(importance) : undefined,
    };
    await ('memory' in edited
      ? save(routes.updateMemory, { params: { memoryId: edited.memory.id }, body })
      : client.call(routes.createMemory, { body: { ...edited.place, ...body } }));
    onClose();
  }
  return (
    <Dialog title={memory ? t('Edit') : t('Add an entry')} onClose={onClose}>
      <Form action={memory ? t('Save') : t('Add')} of={memory} onSubmit={submit}>
        <Lines
          label={t('Text')}
          hint={t('One thing, in at most {n} characters', { n: MEMORY_LIMITS.textChars })}
          name="text"
          className=""
          rows={4}
          defaultValue={memory?.text}
          required
        />
        <div className="pair">
          <Select
            label={t('Kind')}
            name="kind"
            defaultValue={memory?.kind}
            options={optionsOf(MemoryKind.options, memoryKindName)}
          />
          <Field
            label={t('Importance, from 0 to 1')}
            name="importance"
            type="number"
            min={0}
            max={1}
            step="any"
            defaultValue={memory?.importance}
          />
        </div>
      </Form>
    </Dialog>
  );
}

function Uses({ memory: { uses, lastUsedAt, outcomes, score, origin } }: { memory: Memory }): ReactNode {
  const facts = [
    uses ? tn(uses, 'used once', 'used {n} times') : t('never used'),
    lastUsedAt && t('last {time}', { time: ago(lastUsedAt) }),
    outcomes.completed + outcomes.failed > 0 &&
      t('as the only match: {completed} completed, {failed} failed', outcomes),
    t('score {score}', { score: score.toFixed(2) }),
  ];
  return (
    <>
      {facts.filter(Boolean).join(' · ')}
      {origin?.turnId && (
        <>
          {' · '}
          <Link href={`/sessions/${origin.sessionId}?turn=${origin.turnId}`}>{t('where it came from')}</Link>
        </>
      )}
    </>
  );
}

export function Entry({ memory, mayChange }: { memory: Memory; mayChange: boolean }): ReactNode {
  const { id: memoryId, text, kind, pinned, done } = memory;
  const [isEditing, setEditing] = useState(false);
  const change = useAction((body: Partial<Pick<Memory, 'pinned' | 'done'>>) =>
    client.call(routes.updateMemory, { params: { memoryId }, body }),
  );
  const remove = useAction(async () => {
    if (await confirm({ title: t('Delete this entry?'), text, action: t('Delete') }))
      await client.call(routes.deleteMemory, { params: { memoryId } });
  });
  const ending = kind === 'todo' ? t('Done') : t('No longer stands');
  const items = [
    { label: t('Edit'), icon: Pencil, run: () => setEditing(true) },
    {
      label: pinned ? t('Unpin') : t('Pin'),
      icon: pinned ? PinOff : Pin,
      run: () => change.mutate({ pinned: !pinned }),
    },
    (done || kind === 'todo' || kind === 'decision') && {
      label: done ? t('Open it again') : ending,
      icon: done ? RotateCcw : Check,
      run: () => change.mutate({ done: !done }),
    },
    { label: t('Delete'), icon: Trash2, isDanger: true, run: () => remove.mutate() },
  ];
  return (
    <Item
      title={
        <span className={done ? 'wrapped muted' : 'wrapped'} dir="auto">
          {text}
        </span>
      }
      detail={<Uses memory={memory} />}
    >
      {pinned && <Pin aria-label={t('Pinned')} role="img" />}
      <span className="badge">{done ? ending : memoryKindName(kind)}</span>
      {mayChange && memory.status === 'active' && (
        <Menu trigger={t('Actions for {name}', { name: text.slice(0, 40) })} items={items} />
      )}
      {isEditing && <EntryDialog memory={memory} onClose={() => setEditing(false)} />}
    </Item>
  );
}
