import { type Explanation, Mode, routes, type Workspace } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { Card, Item } from '../../ui/card.tsx';
import { Field, Form, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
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

export function DryRun({ workspace }: { workspace: Workspace }): ReactNode {
  const [tool, setTool] = useState('bash');
  const [explained, setExplained] = useState<Explanation>();
  async function explain(entered: FormValues): Promise<void> {
    const body = {
      workspaceId: workspace.id,
      mode: Mode.parse(entered.text('mode')),
      tool,
      arguments: ARGUMENTS[tool]?.(entered.text('subject')) ?? {},
    };
    setExplained(await client.call(routes.explainCall, { body }));
  }
  const others = explained?.steps.filter(({ reason }) => reason !== explained.verdict.reason) ?? [];
  return (
    <Card title={t('Dry run')} about={t('See what would be decided about a call, and why. Nothing is run.')}>
      <Form action={t('Judge it')} onSubmit={explain}>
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
      {explained && (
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
      )}
    </Card>
  );
}
