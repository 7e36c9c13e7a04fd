import { Effect, type NewRule, type Replay, routes, Tier } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { Button } from '../../ui/button.tsx';
import { Item } from '../../ui/card.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field, Form, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
import { effectName, tierName } from '../../words/names.ts';
import { t } from '../../words/t.ts';

const LISTED = 10;

export const EffectBadge = ({ effect }: { effect: Effect }): ReactNode => (
  <span className={`badge ${{ allow: 'good', ask: 'warn', deny: 'bad' }[effect]}`}>{effectName(effect)}</span>
);

const Replayed = ({ replay: { examined, changed, items } }: { replay: Replay }): ReactNode => (
  <div role="status">
    <p>{t('Of {examined} calls in the last 7 days, it would have changed {changed}.', { examined, changed })}</p>
    <ul className="items">
      {items.slice(0, LISTED).map(({ call: { id, tool, judged }, before, after }) => (
        <Item
          key={id}
          title={
            <code className="clipped">
              {judged.command ?? judged.host ?? [tool, ...judged.targets.map(({ path }) => path)].join(' ')}
            </code>
          }
        >
          <EffectBadge effect={before.effect} />→<EffectBadge effect={after.effect} />
        </Item>
      ))}
    </ul>
  </div>
);

/** Without a workspace, the rule is the team's. */
export function NewRuleDialog({
  workspaceId,
  scheduleId,
  onClose,
}: {
  workspaceId: string | undefined;
  /** It then holds for this schedule's runs only. */
  scheduleId?: string;
  onClose(): void;
}): ReactNode {
  const [replay, setReplay] = useState<Replay>();
  async function submit(entered: FormValues): Promise<void> {
    const match = {
      command: entered.given('command'),
      path: entered.given('path'),
      host: entered.given('host'),
      tool: entered.given('tool'),
      group: entered.given('group'),
      tier: Tier.optional().parse(entered.given('tier')),
    };
    if (!Object.values(match).some(Boolean)) throw new Error(t('Say which calls it is for.'));
    const body: NewRule = { workspaceId, team: !workspaceId, effect: Effect.parse(entered.text('effect')), ...match };
    if (entered.checked('dry')) return setReplay(await client.call(routes.replayRule, { body }));
    await client.call(routes.createRule, { body: { ...body, scheduleId } });
    onClose();
  }
  return (
    <Dialog title={workspaceId ? t('New rule') : t('New team rule')} onClose={onClose}>
      <Form
        action={t('Add the rule')}
        onSubmit={submit}
        result={replay && <Replayed replay={replay} />}
        extra={
          !scheduleId && (
            <Button type="submit" name="dry">
              {t('Try it on past calls')}
            </Button>
          )
        }
      >
        <div className="pair">
          <Select
            label={t('Effect')}
            name="effect"
            options={optionsOf(
              Effect.options.filter((effect) => workspaceId || effect !== 'allow'),
              effectName,
            )}
          />
          <Select
            label={t('Kind of call')}
            name="tier"
            options={[['', t('Any')], ...optionsOf(Tier.options, tierName)]}
          />
        </div>
        <Field
          label={t('Command')}
          hint={t('A * stands for anything. A call must match all that you fill in.')}
          className="mono"
          name="command"
          placeholder="npm test *"
        />
        <div className="pair">
          <Field label={t('Path')} className="mono" name="path" placeholder="migrations/" />
          <Field label={t('Tool')} className="mono" name="tool" placeholder="delete_file" />
        </div>
        <Field
          label={t('Host')}
          hint={t('One that web_fetch contacts.')}
          className="mono"
          name="host"
          placeholder="*.example.com"
        />
        <Field label={t('MCP server')} hint={t('All of its tools. A * is any server.')} className="mono" name="group" />
      </Form>
    </Dialog>
  );
}
