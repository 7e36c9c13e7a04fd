import { type McpServer, type OwnerChoice, routes } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { client } from '../../api/cache.ts';
import { useAll } from '../../api/hooks.ts';
import { POLL_MS, useWorkspaces } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Listed } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Form, type FormValues, Lines } from '../../ui/form.tsx';
import { t, tn } from '../../words/t.ts';
import { hasNoProblems, type Imported, ImportReport, OwnerField, ownerEntered, useOwner } from './owners.tsx';

const EXAMPLE = '{\n  "mcpServers": {\n    "tracker": { "url": "https://example.com/mcp" }\n  }\n}';

export function StateBadge({ server: { state } }: { server: McpServer }): ReactNode {
  const [look, text] = {
    unused: ['', t('Not started yet')],
    ready: ['good', t('Ready')],
    failing: ['bad', t('Failing')],
    needs_values: ['warn', t('Needs values')],
    needs_sign_in: ['warn', t('Needs a sign-in')],
    shadowed: ['warn', t('Shadowed')],
    off: ['', t('Off')],
  }[state];
  return <span className={`badge ${look}`}>{text}</span>;
}

/** Says where calls go to another server of this one's name. */
export function useShadows({ shadowedBy }: McpServer): string[] {
  const workspaces = useWorkspaces().data ?? [];
  if (!shadowedBy.length) return [];
  if (shadowedBy.some(({ workspaceId }) => !workspaceId))
    return [t('Calls go to the team’s server of this name. Add this one under another name to use it.')];
  const names = shadowedBy.map(({ workspaceId }) => workspaces.find(({ id }) => id === workspaceId)?.name ?? '…');
  return [t('In {names}, calls go to the workspace’s server of this name.', { names: names.join(', ') })];
}

/** Asks before a server loses its stored secrets. */
async function importAsking(body: OwnerChoice & { config: string }): Promise<Imported> {
  const first = await client.call(routes.importMcpServers, { body: { ...body, replace: false } });
  const names = first.problems.flatMap(({ name, needsReplace }) => (needsReplace ? name : [])).join(', ');
  if (!names) return first;
  const text = t('The new settings differ. The stored tokens, values and sign-ins would be removed.');
  if (await confirm({ title: t('Replace {name}?', { name: names }), text, action: t('Replace') }))
    return client.call(routes.importMcpServers, { body: { ...body, replace: true } });
  const detail = t('The one that was there stays.');
  return { ...first, problems: first.problems.map((one) => (one.needsReplace ? { ...one, detail } : one)) };
}

function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const [report, setReport] = useState<Imported>();
  async function submit(entered: FormValues): Promise<void> {
    setReport(undefined);
    const body = { ...ownerEntered(entered), config: entered.exact('config') };
    const result = await importAsking(body);
    if (hasNoProblems(result)) onClose();
    else setReport(result);
  }
  return (
    <Dialog title={t('Add servers')} onClose={onClose}>
      <Form action={t('Import')} onSubmit={submit} extra={report && <Button onClick={onClose}>{t('Done')}</Button>}>
        <Lines
          label={t('Settings from Claude, Codex, Cursor, VS Code or Cline')}
          hint={t('Paste them as they are. They are stored encrypted, and nothing is started.')}
          name="config"
          rows={10}
          placeholder={EXAMPLE}
          required
        />
        <OwnerField />
        {report && <ImportReport {...report} />}
      </Form>
    </Dialog>
  );
}

function ServerItem({ server }: { server: McpServer }): ReactNode {
  const { id, name, summary, toolCount, state, lastError } = server;
  const tools = toolCount !== null && tn(toolCount, '{n} tool', '{n} tools');
  const facts = [
    useOwner(server).name,
    summary,
    tools,
    ...useShadows(server),
    state === 'failing' && lastError?.slice(0, 120),
  ];
  return (
    <Item title={<Link href={`/settings/mcp/${id}`}>{name}</Link>} detail={facts.filter(Boolean).join(' · ')}>
      <StateBadge server={server} />
    </Item>
  );
}

export function ServersPage(): ReactNode {
  const servers = useAll(routes.listMcpServers, {}, { refetchInterval: POLL_MS });
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title={t('MCP servers')}
      about={t('Their tools ask for approval in every mode, until a rule allows them.')}
      actions={
        useMe().role !== 'viewer' && (
          <Button icon={Plus} onClick={() => setAdding(true)}>
            {t('Add servers')}
          </Button>
        )
      }
    >
      <Listed query={servers} ifNone={t('There is no MCP server yet.')}>
        {(server) => <ServerItem key={server.id} server={server} />}
      </Listed>
      {isAdding && <ImportDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
