import {
  type NewRule,
  type PresetName,
  presetFor,
  type Rule,
  RuleMatch,
  routes,
  type Schedule,
  type Trigger,
} from '@muster/api';
import { FolderPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useSearchParams } from 'wouter';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useIdempotencyKey } from '../../api/hooks.ts';
import { useWorkspaces } from '../../api/lists.ts';
import { LastWorkspace } from '../../chat/new-session.tsx';
import { usePersisted } from '../../persisted.ts';
import { Card, Empty } from '../../ui/card.tsx';
import { Checkbox, Field, Form, type FormValues, Lines, Select } from '../../ui/form.tsx';
import { effectName } from '../../words/names.ts';
import { t } from '../../words/t.ts';
import type { BuiltInTools } from '../tools.ts';
import { enteredTrigger, ModeField, TriggerFields } from '../triggers/fields.tsx';
import { KindFields } from '../triggers/kind-fields.tsx';
import { ruleChanges } from './allowances.ts';
import { CheckFields, checkOf, draftsOf } from './check-fields.tsx';
import { DeliveryFields, enteredDelivery } from './delivery-fields.tsx';
import { enteredCatchUp, enteredSettings, RunFields } from './run-fields.tsx';
import { changeSchedule, createSchedule, type Saved } from './save.ts';
import { enteredAllowances, enteredTools, FixedTools, ToolFields } from './tool-fields.tsx';
import { timingOf, whenOf } from './when.ts';
import { missingFieldText, WhenFields } from './when-fields.tsx';

export interface EditorProps {
  kind: Schedule['kind'];
  presetName?: PresetName | undefined;
  /** What the fields begin with. */
  from?: { schedule: Schedule; trigger: Trigger | undefined; rules: Rule[]; isCopy: boolean };
}

const allowing = (match: RuleMatch): NewRule => ({ effect: 'allow', ...match });

/** Without what the server adds to a delivery and to Slack's settings. */
const fieldsOf = ({ delivery, slack, ...rest }: Schedule & Partial<Trigger>): object => ({
  ...rest,
  delivery: delivery && { format: delivery.format, when: delivery.when },
  slack: slack && { apiUrl: slack.apiUrl, privateChannels: slack.privateChannels },
});

export function ScheduleForm({
  kind,
  from: given,
  presetName,
  builtIn,
  onSaved,
}: EditorProps & { builtIn: BuiltInTools; onSaved(saved: Saved): void }): ReactNode {
  // What the server says later must not move under the person's hands.
  const [from] = useState(given);
  const schedule = from?.schedule;
  const rules = from?.rules ?? [];
  const edited = from?.isCopy ? undefined : from?.schedule;
  const workspaces = (useWorkspaces().data ?? []).filter(
    ({ id, right, archived }) => (right !== 'read' && !archived) || id === edited?.workspaceId,
  );
  const [search] = useSearchParams();
  const [lastId] = usePersisted('workspace', LastWorkspace);
  const [workspaceId, setWorkspaceId] = useState(schedule?.workspaceId ?? search.get('workspace') ?? lastId);
  const workspace = workspaces.find(({ id }) => id === workspaceId) ?? workspaces[0];
  const preset = kind !== 'timer' && presetName && workspace ? presetFor(presetName, kind, workspace) : undefined;
  const [when, setWhen] = useState(() =>
    whenOf(kind === 'timer' ? schedule : undefined, Intl.DateTimeFormat().resolvedOptions().timeZone),
  );
  const [checks, setChecks] = useState(() => draftsOf(schedule?.checks ?? []));
  const checksRun = checks.some((check) => check.kind === 'command');
  const keys = useIdempotencyKey();

  async function submit(entered: FormValues, save: Save): Promise<void> {
    if (kind === 'timer' && missingFieldText(when)) throw new Error(missingFieldText(when));
    const cause =
      kind === 'timer'
        ? { timer: { ...timingOf(when), catchUp: enteredCatchUp(entered) } }
        : { kind, queue: enteredTrigger(entered, kind, from?.trigger) };
    const delivery = enteredDelivery(entered);
    const fields = {
      name: entered.text('name'),
      prompt: entered.exact('prompt'),
      checks: checks.map(checkOf),
      ...enteredSettings(entered),
    };
    const { add, revoke } = ruleChanges(edited ? rules : [], enteredAllowances(entered));
    if (edited) {
      const params = { id: edited.id };
      const update = (): Promise<Saved> =>
        cause.timer
          ? save(routes.updateSchedule, { params, body: { ...fields, ...cause.timer, delivery } }, { fieldsOf })
          : save(routes.updateTrigger, { params, body: { ...fields, ...cause.queue, delivery } }, { fieldsOf });
      return onSaved(await changeSchedule(edited.id, update, { add: add.map(allowing), revoke }));
    }
    const copied = rules
      .filter(({ id }) => entered.all('copied').includes(id))
      .map((rule) => ({ effect: rule.effect, ...RuleMatch.parse(rule) }));
    const reaching = entered.all('allowed').map((tool) => allowing({ tool }));
    const newRules = [...add.map(allowing), ...copied, ...reaching];
    const task = {
      ...fields,
      workspaceId: workspace?.id ?? '',
      tools: enteredTools(entered),
      delivery: delivery && { ...delivery, url: delivery.url ?? '' },
    };
    if (cause.timer) {
      const body = { ...task, ...cause.timer };
      return onSaved(await createSchedule(body, (input) => client.call(routes.createSchedule, input), newRules, keys));
    }
    const body = { ...task, ...cause.queue, kind: cause.kind, secret: entered.given('secret') };
    onSaved(await createSchedule(body, (input) => client.call(routes.createTrigger, input), newRules, keys));
  }

  if (!workspace)
    return (
      <Empty
        icon={FolderPlus}
        action={
          <Link className="button plain" href="/settings/workspaces">
            {t('Workspaces')}
          </Link>
        }
      >
        {t('A schedule needs a workspace in which you may work.')}
      </Empty>
    );
  return (
    <Form
      action={edited ? t('Save') : kind === 'timer' ? t('Make the schedule') : t('Make the trigger')}
      of={from?.trigger ?? schedule}
      onSubmit={submit}
      extra={
        <Link className="button quiet" href={schedule ? `/schedules/${schedule.id}` : '/schedules'}>
          {t('Cancel')}
        </Link>
      }
    >
      {kind !== 'timer' && !from && <KindFields kind={kind} preset={presetName} />}
      <Card title={t('Task')}>
        <div className="pair">
          <Field
            label={t('Name')}
            name="name"
            required
            defaultValue={edited?.name ?? (schedule && t('{name} (copy)', { name: schedule.name }))}
          />
          <Select
            label={t('Workspace')}
            disabled={Boolean(edited)}
            value={workspace.id}
            options={workspaces.map(({ id, name }) => [id, name])}
            onChange={({ target }) => setWorkspaceId(target.value)}
          />
        </div>
        <Lines
          label={t('Prompt')}
          hint={
            kind === 'timer' || kind === 'webhook'
              ? t('Each run is a new session, and nobody is there to ask. Say all that it needs.')
              : t('It comes before the event, and before what the person wrote.')
          }
          className=""
          name="prompt"
          dir="auto"
          rows={4}
          required
          defaultValue={schedule?.prompt ?? preset?.prompt}
        />
      </Card>
      <Card title={t('When')}>
        {kind === 'timer' ? (
          <WhenFields when={when} onChange={setWhen} />
        ) : (
          <TriggerFields kind={kind} preset={preset} before={from?.trigger} isNew={!edited} />
        )}
      </Card>
      <Card title={t('What it may do')} about={t('A run has only these tools, and does only what you allow here.')}>
        {kind !== 'timer' && <ModeField key={preset?.mode} mode={schedule?.mode ?? preset?.mode} />}
        {edited ? (
          <FixedTools builtIn={builtIn} schedule={edited} rules={rules} checksRun={checksRun} />
        ) : (
          <ToolFields
            key={preset?.tools.join()}
            builtIn={builtIn}
            original={schedule?.tools ?? preset?.tools}
            rules={rules}
            checksRun={checksRun}
            enabled={workspace.tools}
          />
        )}
        {preset?.allowed.map((tool) => (
          <Checkbox key={tool} label={`${effectName('allow')}: ${tool}`} name="allowed" value={tool} defaultChecked />
        ))}
      </Card>
      <Card title={t('More settings')}>
        <div>
          <RunFields
            hasTimes={kind === 'timer'}
            settings={schedule ?? preset}
            allowedModels={workspace.allowedModels}
          />
          <CheckFields
            about={t(
              'With checks, a run is done if all of them pass, whatever the model says. A command needs a rule, like any other.',
            )}
            drafts={checks}
            onChange={setChecks}
          />
          <DeliveryFields delivery={schedule?.delivery ?? null} isKept={Boolean(edited)} />
        </div>
      </Card>
    </Form>
  );
}
