import { type AgentRole, Mode, routes } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useAction } from '../../api/hooks.ts';
import { useRoles } from '../../api/lists.ts';
import { useIsAdmin } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field, Form, type FormValues, Lines, optionsOf, Select } from '../../ui/form.tsx';
import { modeName } from '../../words/names.ts';
import { t } from '../../words/t.ts';
import { ModelField } from '../models/model-field.tsx';
import { ToolsField, toolsIn } from './tools-field.tsx';

function RoleDialog({ role, onClose }: { role: AgentRole | undefined; onClose(): void }): ReactNode {
  async function submit(entered: FormValues, save: Save): Promise<void> {
    const body = {
      description: entered.text('description'),
      prompt: entered.text('prompt'),
      model: entered.given('model') ?? null,
      mode: Mode.nullable().catch(null).parse(entered.text('mode')),
      tools: toolsIn(entered),
      reviews: entered.checked('reviews'),
    };
    if (role) await save(routes.updateRole, { params: { roleName: role.name }, body });
    else await client.call(routes.createRole, { body: { ...body, name: entered.text('name') } });
    onClose();
  }
  return (
    <Dialog title={role?.name ?? t('New role')} onClose={onClose}>
      <Form action={t('Save')} of={role} onSubmit={submit} locked={!useIsAdmin()}>
        {!role && <Field label={t('Name')} name="name" required />}
        <Field label={t('Description')} name="description" defaultValue={role?.description} />
        <Lines
          label={t('Prompt')}
          hint={t('Say what the role must not do.')}
          name="prompt"
          className=""
          rows={6}
          required
          defaultValue={role?.prompt}
        />
        <div className="pair">
          <ModelField
            label={t('Model')}
            name="model"
            defaultValue={role?.model ?? null}
            inherited={t('As the session')}
          />
          <Select
            label={t('Mode at most')}
            name="mode"
            defaultValue={role?.mode ?? ''}
            options={[['', t('As the session')], ...optionsOf(Mode.options, modeName)]}
          />
        </div>
        <ToolsField tools={role?.tools ?? null} />
        <Checkbox label={t('In a pipeline, it may send the work back')} name="reviews" defaultChecked={role?.reviews} />
      </Form>
    </Dialog>
  );
}

function RoleItem({
  role: { name, description, origin, mode, model },
  onOpen,
}: {
  role: AgentRole;
  onOpen(): void;
}): ReactNode {
  const isAdmin = useIsAdmin();
  const action = origin === 'team' ? t('Remove') : t('Put back');
  const remove = useAction(async () => {
    const text =
      origin === 'team'
        ? t('Sessions and schedules that have it will need another.')
        : t('It will be as it was built in.');
    if (await confirm({ title: `${action}: ${name}`, text, action }))
      await client.call(routes.deleteRole, { params: { roleName: name } });
  });
  const badges = [
    origin === 'changed' && t('Changed'),
    origin === 'team' && t('The team’s'),
    mode && modeName(mode),
    model,
  ];
  const opening = isAdmin ? t('Edit') : t('View');
  return (
    <Item
      title={
        <>
          {name}
          {badges.map(
            (text) =>
              text && (
                <span key={text} className="badge">
                  {text}
                </span>
              ),
          )}
        </>
      }
      detail={description}
    >
      {isAdmin && origin !== 'built_in' && (
        <Button look="quiet" onClick={() => remove.mutate()}>
          {action}
        </Button>
      )}
      <Button look="quiet" aria-label={`${opening} ${name}`} onClick={onOpen}>
        {opening}
      </Button>
    </Item>
  );
}

export function RolesPage(): ReactNode {
  const roles = useRoles();
  const [open, setOpen] = useState<{ role?: AgentRole }>();
  return (
    <Card
      title={t('Roles')}
      about={t('A role narrows what an agent may do, and never widens it.')}
      lock={!useIsAdmin() && t('Set by admins')}
      actions={
        <Button icon={Plus} onClick={() => setOpen({})}>
          {t('New role')}
        </Button>
      }
    >
      <Loaded query={roles}>
        {(all) => (
          <ul className="items">
            {all.map((role) => (
              <RoleItem key={role.name} role={role} onOpen={() => setOpen({ role })} />
            ))}
          </ul>
        )}
      </Loaded>
      {open && <RoleDialog role={open.role} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}
