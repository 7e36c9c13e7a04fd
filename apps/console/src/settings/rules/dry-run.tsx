import { Mode, type Routes, routes, type Workspace } from '@muster/api';
import type { Input } from '@muster/client';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../api/hooks.ts';
import { Card, Item, Skeleton } from '../../ui/card.tsx';
import { Field, Form, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
import { Problem } from '../../ui/problem.tsx';
import { serverText } from '../../words/explain.ts';
import { modeName } from '../../words/names.ts';
import { t } from '../../words/t.ts';
import { EffectBadge } from './new-rule.tsx';

const ARGUMENTS: Record<string, (text: string) => Record<string, unknown>> = {
  bash: (command) => ({ command }),
  read_file: (path) => ({ path }),
  write_file: (path) => ({ path, content: '' }),
  delete_file: (path) => ({ path }),
};

type Asked = Input<Routes['explainCall']>['body'];

/** It is a query, and so is asked again after a rule has changed. The old answer is not shown meanwhile. */
function Verdict({ asked }: { asked: Asked }): ReactNode {
  const { data: explained, error, isFetching } = useApi(routes.explainCall, { body: asked }, { staleTime: 0 });
  if (isFetching) return <Skeleton />;
  if (error || !explained) return <Problem error={error} />;
  const others = explained.steps.filter(({ reason }) => reason !== explained.verdict.reason);
  return (
    <div role="status">
      <p className="notice">
        <EffectBadge effect={explained.verdict.effect} />
        <strong>{serverText(explained.verdict.reason)}</strong>
      </p>
      <ul className="items">
        {[...new Map(others.map((step) => [step.reason, step])).values()].map(({ effect, reason }) => (
          <Item key={reason} title={serverText(reason)}>
            <EffectBadge effect={effect} />
          </Item>
        ))}
      </ul>
    </div>
  );
}

export function DryRun({ workspace }: { workspace: Workspace }): ReactNode {
  const [tool, setTool] = useState('bash');
  const [asked, setAsked] = useState<Asked>();
  async function explain(entered: FormValues): Promise<void> {
    setAsked({
      workspaceId: workspace.id,
      mode: Mode.parse(entered.text('mode')),
      tool,
      arguments: ARGUMENTS[tool]?.(entered.text('subject')) ?? {},
    });
  }
  return (
    <Card title={t('Dry run')} about={t('See what would be decided about a call, and why. Nothing is run.')}>
      <Form action={t('Judge it')} onSubmit={explain} result={asked && <Verdict asked={asked} />}>
        <div className="pair">
          <Select
            label={t('Tool')}
            value={tool}
            onChange={({ target }) => setTool(target.value)}
            options={optionsOf(Object.keys(ARGUMENTS))}
          />
          <Select
            label={t('Mode')}
            name="mode"
            defaultValue={workspace.defaultMode}
            options={optionsOf(Mode.options, modeName)}
          />
        </div>
        <Field
          label={tool === 'bash' ? t('Command') : t('Path')}
          className="mono"
          name="subject"
          fills="arguments"
          placeholder={tool === 'bash' ? 'npm test && git push' : 'src/index.ts'}
          required
        />
      </Form>
    </Card>
  );
}
