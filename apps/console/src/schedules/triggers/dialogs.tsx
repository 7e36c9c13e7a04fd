import { routes } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Form, type FormValues, Lines } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';
import { toastRunStart } from '../actions.tsx';
import { MadeSecret, SecretField } from './fields.tsx';

interface DialogProps {
  id: string;
  onClose(): void;
}

export function TestDialog({ id, onClose }: DialogProps): ReactNode {
  async function send(entered: FormValues): Promise<void> {
    const body = { payload: entered.exact('payload') };
    toastRunStart(await client.call(routes.testTrigger, { params: { id }, body }));
    onClose();
  }
  return (
    <Dialog title={t('Test delivery')} onClose={onClose}>
      <Form action={t('Send')} onSubmit={send}>
        <Lines
          label={t('Payload')}
          hint={t('It passes the filter and the queue like any delivery, and starts a real run.')}
          name="payload"
          rows={8}
          defaultValue={routes.testTrigger.body.parse({}).payload}
        />
      </Form>
    </Dialog>
  );
}

export function SecretDialog({ id, onClose }: DialogProps): ReactNode {
  const [made, setMade] = useState<string>();
  async function replace(entered: FormValues): Promise<void> {
    const body = { secret: entered.given('secret') };
    const { secret } = await client.call(routes.replaceTriggerSecret, { params: { id }, body });
    if (secret) setMade(secret);
    else onClose();
  }
  return (
    <Dialog title={t('Replace the secret')} onClose={onClose}>
      {made ? (
        <>
          <MadeSecret secret={made} />
          <div className="cluster end">
            <Button look="primary" onClick={onClose}>
              {t('Done')}
            </Button>
          </div>
        </>
      ) : (
        <Form action={t('Replace the secret')} onSubmit={replace}>
          <p>{t('The old secret stops working at once.')}</p>
          <SecretField />
        </Form>
      )}
    </Dialog>
  );
}
