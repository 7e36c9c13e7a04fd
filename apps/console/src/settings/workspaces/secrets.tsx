import { routes, type Secret } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { nameTaken, ONLY_IF_NEW, type Save } from '../../api/edits.ts';
import { useAction, useAll } from '../../api/hooks.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field, Form, type FormValues, Lines } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';
import type { Props } from './section.tsx';

function SecretDialog({ id, secret, onClose }: { id: string; secret: Secret | undefined; onClose(): void }): ReactNode {
  async function submit(entered: FormValues, save: Save): Promise<void> {
    const body = { value: entered.text('value'), commands: entered.lines('commands') };
    const params = { id, secretName: secret?.name ?? entered.text('name') };
    if (secret) await save(routes.putSecret, { params, body });
    else
      await client.call(routes.putSecret, { params, body, headers: ONLY_IF_NEW }).catch(nameTaken(params.secretName));
    onClose();
  }
  return (
    <Dialog title={secret?.name ?? t('Add a secret')} onClose={onClose}>
      <Form action={t('Save')} of={secret} onSubmit={submit}>
        {!secret && (
          <Field label={t('Name')} name="name" fills="secretName" className="mono" placeholder="NPM_TOKEN" required />
        )}
        <Field label={t('Value')} name="value" type="password" autoComplete="new-password" required />
        <Lines
          label={t('Commands that also get it')}
          hint={t('One on each line. A * stands for anything.')}
          name="commands"
          placeholder="npm install *"
          defaultValue={secret?.commands.join('\n')}
        />
      </Form>
    </Dialog>
  );
}

export function Secrets({ workspace: { id, right } }: Props): ReactNode {
  const secrets = useAll(routes.listSecrets, { params: { id } });
  const [open, setOpen] = useState<{ secret?: Secret }>();
  const remove = useAction(async (secretName: string) => {
    if (
      await confirm({
        title: `${t('Remove')}: ${secretName}`,
        text: t('Its value cannot be had back.'),
        action: t('Remove'),
      })
    )
      await client.call(routes.deleteSecret, { params: { id, secretName } });
  });
  return (
    <Card
      title={t('Secrets')}
      about={t('They go to the setup and to the commands that you name, and are masked in all output.')}
      lock={right !== 'manage' && t('Set by owners')}
      actions={
        <Button icon={Plus} onClick={() => setOpen({})}>
          {t('Add a secret')}
        </Button>
      }
    >
      <Loaded query={secrets}>
        {(all) =>
          all.length > 0 && (
            <ul className="items">
              {all.map((secret) => (
                <Item key={secret.name} title={secret.name} detail={[t('Setup'), ...secret.commands].join(' · ')}>
                  {right === 'manage' && (
                    <Button look="quiet" onClick={() => setOpen({ secret })}>
                      {t('Edit')}
                    </Button>
                  )}
                  {right === 'manage' && (
                    <Button look="quiet" onClick={() => remove.mutate(secret.name)}>
                      {t('Remove')}
                    </Button>
                  )}
                </Item>
              ))}
            </ul>
          )
        }
      </Loaded>
      {open && <SecretDialog id={id} secret={open.secret} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}
