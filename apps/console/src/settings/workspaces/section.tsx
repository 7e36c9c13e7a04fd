import { type Routes, routes, type WorkspaceSummary } from '@muster/api';
import type { Input } from '@muster/client';
import type { ReactNode } from 'react';
import { Card } from '../../ui/card.tsx';
import { Form, type FormValues } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';

export interface Props {
  workspace: WorkspaceSummary;
}

interface SectionProps extends Props {
  title: string;
  about?: string;
  read(entered: FormValues): Input<Routes['updateWorkspace']>['body'];
  children: ReactNode;
}

/** A card that saves some of a workspace's settings. */
export function Section({ workspace, title, about, read, children }: SectionProps): ReactNode {
  const { id, right } = workspace;
  const locked = right !== 'manage';
  return (
    <Card title={title} about={about} lock={locked && t('Set by owners')}>
      <Form
        of={workspace}
        locked={locked}
        onSubmit={async (entered, save) => save(routes.updateWorkspace, { params: { id }, body: read(entered) })}
      >
        {children}
      </Form>
    </Card>
  );
}
