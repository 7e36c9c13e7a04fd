import { routes, type SessionSummary, type ToolResult } from '@muster/api';
import { GitPullRequest } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { client } from '../api/cache.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Checkbox, Field, Form, type FormValues, Lines } from '../ui/form.tsx';
import { t } from '../words/t.ts';

const Opened = z.object({ url: z.url({ protocol: /^https?$/ }), number: z.int() });

export function PullRequestLink({ result }: { result: ToolResult }): ReactNode {
  const opened = Opened.safeParse(result.structuredContent).data;
  return (
    opened && (
      <p className="small">
        <a href={opened.url} target="_blank" rel="noreferrer">
          {t('View pull request {n}', { n: String(opened.number) })}
        </a>
      </p>
    )
  );
}

export function PullRequestButton({ session, onSent }: { session: SessionSummary; onSent(): void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  async function send(entered: FormValues): Promise<void> {
    const body = {
      title: entered.text('title'),
      body: entered.given('body'),
      base: entered.given('base'),
      branch: entered.given('branch'),
      number: entered.given('number') ? Number(entered.text('number')) : undefined,
      draft: entered.checked('draft') || undefined,
    };
    await client.call(routes.openPullRequest, { params: session, body });
    setOpen(false);
    onSent();
  }
  return (
    <>
      <Button look="quiet" icon={GitPullRequest} aria-label={t('Pull request')} onClick={() => setOpen(true)}>
        <span className="off-phone">{t('Pull request')}</span>
      </Button>
      {isOpen && (
        <Dialog title={t('Pull request')} onClose={() => setOpen(false)}>
          <Form action={t('Push and open')} onSubmit={send}>
            <p className="muted">
              {t(
                'The session’s changes are committed in your name and pushed to its branch. If that has a pull request, it is updated.',
              )}
            </p>
            <Field label={t('Title')} name="title" required maxLength={250} defaultValue={session.title ?? ''} />
            <Lines label={t('Description')} name="body" className="" rows={5} />
            <Field label={t('Merge into')} name="base" placeholder={t('The branch that the session began on')} />
            <Field label={t('Name of the new branch')} name="branch" maxLength={100} placeholder="muster/…" />
            <Field label={t('Or take over the pull request with this number')} name="number" type="number" min={1} />
            <Checkbox label={t('As a draft')} name="draft" />
          </Form>
        </Dialog>
      )}
    </>
  );
}
