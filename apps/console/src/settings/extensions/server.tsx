import { GROUP_MARK, type McpServer, type McpServerInFull, routes } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useAction, useApi } from '../../api/hooks.ts';
import { useMe } from '../../api/me.ts';
import { Code } from '../../text/code.tsx';
import { Button } from '../../ui/button.tsx';
import { Card, Empty, Item, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Checkbox, Field, Form, type FormValues, Lines } from '../../ui/form.tsx';
import { ago } from '../../words/format.ts';
import { t } from '../../words/t.ts';
import { useOwner, Warnings } from './owners.tsx';
import { StateBadge, useShadows } from './servers.tsx';

const TOOLS_SHOWN = 100;

interface Props {
  server: McpServerInFull;
}

function ServerStatus({ server }: Props): ReactNode {
  const { id: serverId, name, state, transport, summary, isSignedIn, lastError, lastErrorAt, warnings } = server;
  const params = { serverId };
  const owner = useOwner(server);
  const { role } = useMe();
  const shadows = useShadows(server);
  const check = useAction(() => client.call(routes.checkMcpServer, { params }));
  const signIn = useAction(async () => location.assign((await client.call(routes.startMcpSignIn, { params })).url));
  const signOut = useAction(() => client.call(routes.endMcpSignIn, { params }));
  const actions = role !== 'viewer' && state !== 'off' && state !== 'needs_values' && (
    <>
      {isSignedIn && <Button onClick={() => signOut.mutate()}>{t('Sign out')}</Button>}
      {state === 'needs_sign_in' && (
        <Button look="primary" busy={signIn.isPending} onClick={() => signIn.mutate()}>
          {t('Sign in')}
        </Button>
      )}
      <Button busy={check.isPending} onClick={() => check.mutate()}>
        {t('Check now')}
      </Button>
    </>
  );
  return (
    <Card title={name} about={[owner.name, transport, summary].filter(Boolean).join(' · ')} actions={actions}>
      <div className="fields">
        <p className="cluster" role="status">
          <StateBadge server={server} />
          {isSignedIn && (
            <span className="muted small">{t('Your sign-in is used in your private sessions only.')}</span>
          )}
        </p>
        <Warnings warnings={[...shadows, ...warnings]} />
        {lastError && lastErrorAt && (
          <div className="field">
            <small>{t('Last error, {when}', { when: ago(lastErrorAt) })}</small>
            <Code className="output" text={lastError} />
          </div>
        )}
      </div>
    </Card>
  );
}

function Tools({ server: { name: group, tools } }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const found = tools.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(query.toLowerCase()),
  );
  return (
    <Card title={t('Tools')}>
      {tools.length > 20 && (
        <Field label={t('Search')} type="search" value={query} onChange={({ target }) => setQuery(target.value)} />
      )}
      {!tools.length && <Empty>{t('They are listed when the server is first used or checked.')}</Empty>}
      <ul className="items">
        {found.slice(0, TOOLS_SHOWN).map(({ name, description }) => (
          <Item
            key={name}
            title={<code className="wrapped">{group + GROUP_MARK + name}</code>}
            detail={description.slice(0, 300)}
          />
        ))}
      </ul>
      {found.length > TOOLS_SHOWN && (
        <p className="muted small">{t('{n} more. Search to find them.', { n: found.length - TOOLS_SHOWN })}</p>
      )}
    </Card>
  );
}

function ServerSettings({ server }: Props): ReactNode {
  const { id: serverId, name, transport, enabled, variables, missing, allowedHosts, timeoutSeconds } = server;
  const params = { serverId };
  const [, navigate] = useLocation();
  const { mayChange } = useOwner(server);
  function submit(entered: FormValues, save: Save): Promise<unknown> {
    const given = variables.map((one) => [one, entered.given(`var ${one}`)]).filter(([, value]) => value);
    const hosts = transport === 'stdio' && { allowedHosts: entered.lines('hosts') };
    const fields = { enabled: entered.checked('enabled'), timeoutSeconds: entered.number('timeout') };
    return save(
      routes.updateMcpServer,
      {
        params,
        body: { ...fields, ...hosts, variables: given.length ? Object.fromEntries(given) : undefined },
      },
      // The server shows the variables' names, and the form sends their values.
      { fieldsOf: ({ variables: _, ...shown }: McpServer) => shown },
    );
  }
  const remove = useAction(async () => {
    const text = t('Its settings and all sign-ins to it are removed.');
    if (!(await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))) return;
    await client.call(routes.deleteMcpServer, { params });
    navigate('/settings/mcp');
  });
  return (
    <Card title={t('Settings')} about={t('To change how it is reached, add it again under the same name.')}>
      <Form
        of={server}
        onSubmit={submit}
        locked={!mayChange}
        extra={<Button onClick={() => remove.mutate()}>{t('Remove')}</Button>}
      >
        <Checkbox label={t('Sessions may use it')} name="enabled" defaultChecked={enabled} />
        {variables.map((one) => (
          <Field
            key={one}
            label={one}
            name={`var ${one}`}
            type="password"
            autoComplete="new-password"
            placeholder={missing.includes(one) ? t('It needs a value') : t('Leave it empty to keep it')}
          />
        ))}
        {transport === 'stdio' && (
          <Lines
            label={t('Hosts that it may reach')}
            hint={t('One on each line, beside those of the workspace.')}
            name="hosts"
            fills="allowedHosts"
            defaultValue={allowedHosts.join('\n')}
          />
        )}
        <div className="pair">
          <Field
            label={t('Seconds that a call may be silent')}
            name="timeout"
            fills="timeoutSeconds"
            inputMode="numeric"
            defaultValue={timeoutSeconds}
          />
        </div>
      </Form>
    </Card>
  );
}

export const ServerPage = ({ serverId }: { serverId: string }): ReactNode => (
  <Loaded query={useApi(routes.getMcpServer, { params: { serverId } })}>
    {(server) => (
      <>
        <ServerStatus server={server} />
        <ServerSettings server={server} />
        <Tools server={server} />
      </>
    )}
  </Loaded>
);
