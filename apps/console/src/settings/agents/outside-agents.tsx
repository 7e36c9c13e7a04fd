import { AGENT_PRESETS, AgentPresetName, installCommandOf, type OutsideAgent, routes } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useAction } from '../../api/hooks.ts';
import { useAgents } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Listed } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Copyable, Field, Form, type FormValues, Lines, optionsOf, Select } from '../../ui/form.tsx';
import { Menu } from '../../ui/menu.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from '../../words/t.ts';
import { SignInDialog } from './sign-in.tsx';

interface FormProps {
  onClose(): void;
}

function PresetForm({ preset, onClose }: FormProps & { preset: AgentPresetName }): ReactNode {
  const { keyVariable } = AGENT_PRESETS[preset];
  async function save(entered: FormValues): Promise<void> {
    const key = entered.given('key');
    const env = key ? { [keyVariable]: key } : undefined;
    await client.call(routes.createAgent, { body: { preset, name: entered.text('name'), env } });
    onClose();
  }
  return (
    <Form action={t('Save')} onSubmit={save}>
      <Copyable label={t('Install it where the tool-runner runs')} value={installCommandOf(AGENT_PRESETS[preset])} />
      <Field label={t('Name')} name="name" required defaultValue={preset} />
      <Field
        label={keyVariable}
        hint={t('Everyone who uses the agent uses this key. Without one, each person signs in.')}
        name="key"
        fills="env"
        type="password"
        autoComplete="new-password"
      />
    </Form>
  );
}

function NewAgentDialog({ onClose }: FormProps): ReactNode {
  const [preset, setPreset] = useState<AgentPresetName>();
  return (
    <Dialog title={t('Add an agent')} onClose={onClose}>
      <Select
        label={t('Preset')}
        options={[['', t('Another program')], ...optionsOf(AgentPresetName.options, (one) => AGENT_PRESETS[one].title)]}
        onChange={({ target }) => setPreset(AgentPresetName.safeParse(target.value).data)}
      />
      {preset ? <PresetForm key={preset} preset={preset} onClose={onClose} /> : <AgentForm onClose={onClose} />}
    </Dialog>
  );
}

function AgentForm({ agent, onClose }: FormProps & { agent?: OutsideAgent }): ReactNode {
  async function submit(entered: FormValues, save: Save): Promise<void> {
    const body = {
      command: entered.text('command'),
      args: entered.lines('args'),
      allowedHosts: entered.lines('hosts'),
      writesThroughHost: entered.checked('through'),
      env: entered.given('env') ? entered.variables('env') : undefined,
    };
    if (agent) await save(routes.updateAgent, { params: { agentName: agent.name }, body });
    else await client.call(routes.createAgent, { body: { ...body, name: entered.text('name') } });
    onClose();
  }
  const stored = agent?.envNames.join(', ');
  return (
    <Form action={t('Save')} of={agent} onSubmit={submit}>
      {!agent && <Field label={t('Name')} name="name" required />}
      <Field
        label={t('Command')}
        hint={t('A program under /usr, or under MUSTER_MCP_DIR.')}
        name="command"
        className="mono"
        required
        defaultValue={agent?.command}
      />
      <div className="pair">
        <Lines
          label={t('Arguments')}
          hint={t('One on each line')}
          name="args"
          placeholder="acp"
          defaultValue={agent?.args.join('\n')}
        />
        <Lines
          label={t('Hosts that it may reach')}
          hint={t('One on each line')}
          name="hosts"
          fills="allowedHosts"
          defaultValue={agent?.allowedHosts.join('\n')}
        />
      </div>
      <Lines
        label={t('Variables')}
        hint={
          stored ? t('What you enter replaces these: {names}', { names: stored }) : t('One NAME=value on each line')
        }
        name="env"
      />
      <Checkbox
        label={t('It writes through Muster')}
        hint={t('Its own view of the files is then read-only, so every change passes the gate.')}
        name="through"
        defaultChecked={agent?.writesThroughHost}
      />
    </Form>
  );
}

function AgentItem({ agent }: { agent: OutsideAgent }): ReactNode {
  const { name, command, args, writesThroughHost } = agent;
  const { role } = useMe();
  const [open, setOpen] = useState<'edit' | 'sign-in'>();
  const params = { agentName: name };
  const close = (): void => setOpen(undefined);
  const signOut = useAction(() => client.call(routes.signOutOfAgent, { params }).then(() => toast(t('Signed out.'))));
  const remove = useAction(async () => {
    const text = t('Everyone’s sign-ins to it are removed too.');
    if (await confirm({ title: `${t('Remove')}: ${name}`, text, action: t('Remove') }))
      await client.call(routes.deleteAgent, { params });
  });
  return (
    <Item
      title={
        <>
          {name}
          {!writesThroughHost && <span className="badge warn">{t('Writes by itself')}</span>}
        </>
      }
      detail={[command, ...args].join(' ')}
    >
      {role !== 'viewer' && (
        <>
          <Button onClick={() => setOpen('sign-in')}>{t('Sign in')}</Button>
          <Menu
            trigger={t('Actions for {name}', { name })}
            items={[
              { label: t('Sign out'), run: () => signOut.mutate() },
              role === 'admin' && { label: t('Edit'), run: () => setOpen('edit') },
              role === 'admin' && { label: t('Remove'), isDanger: true, run: () => remove.mutate() },
            ]}
          />
        </>
      )}
      {open === 'edit' && (
        <Dialog title={name} onClose={close}>
          <AgentForm agent={agent} onClose={close} />
        </Dialog>
      )}
      {open === 'sign-in' && <SignInDialog agentName={name} onClose={close} />}
    </Item>
  );
}

export function OutsideAgentsPage(): ReactNode {
  const agents = useAgents();
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title={t('Outside agents')}
      about={t('Programs that speak the Agent Client Protocol. Each person signs in to them for themselves.')}
      lock={useMe().role !== 'admin' && t('Set by admins')}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t('Add an agent')}
        </Button>
      }
    >
      <Listed query={agents} ifNone={t('There is no outside agent yet.')}>
        {(agent) => <AgentItem key={agent.name} agent={agent} />}
      </Listed>
      {isAdding && <NewAgentDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
