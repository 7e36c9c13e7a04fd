import { type Memory, MemoryKind, MemoryScope, routes } from '@muster/api';
import { Brain } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { client } from '../api/cache.ts';
import { useAction, useApi } from '../api/hooks.ts';
import { useMe } from '../api/me.ts';
import { checkProposal } from '../inbox/decided-before.ts';
import { Button } from '../ui/button.tsx';
import { BareSelect, Form, type FormValues, optionsOf } from '../ui/form.tsx';
import { memoryKindName, memoryScopeName } from '../words/names.ts';
import { t, tn } from '../words/t.ts';

/** The page of the memory that it is in. */
const pageOf = ({ scope, workspaceId, sessionId }: Pick<Memory, 'scope' | 'workspaceId' | 'sessionId'>): string =>
  `/memory?in=${scope === 'workspace' ? workspaceId : scope}${sessionId ? `&session=${sessionId}` : ''}`;

export function ProposalCard({ proposal, canDecide = true }: { proposal: Memory; canDecide?: boolean }): ReactNode {
  const params = { memoryId: proposal.id };
  const { role } = useMe();
  const [scope, setScope] = useState(proposal.scope === 'team' && role !== 'admin' ? 'workspace' : proposal.scope);
  const scopes = MemoryScope.options.filter(
    (one) => (one !== 'team' || role === 'admin') && (one !== 'session' || proposal.origin),
  );
  const decline = useAction(async () =>
    checkProposal(await client.call(routes.decideMemory, { params, body: { decision: 'decline' } }), 'declined'),
  );
  async function keep(entered: FormValues): Promise<void> {
    const body = {
      decision: 'confirm',
      text: entered.text('text'),
      kind: MemoryKind.parse(entered.text('kind')),
      scope,
    } as const;
    checkProposal(await client.call(routes.decideMemory, { params, body }), 'active');
  }
  const extra = (
    <>
      <Button busy={decline.isPending} onClick={() => decline.mutate()}>
        {t('Skip')}
      </Button>
      <BareSelect
        aria-label={t('Kind')}
        name="kind"
        defaultValue={proposal.kind}
        options={optionsOf(MemoryKind.options, memoryKindName)}
      />
      <BareSelect
        aria-label={t('For')}
        value={scope}
        onChange={({ target }) => setScope(MemoryScope.parse(target.value))}
        options={optionsOf(scopes, memoryScopeName)}
      />
    </>
  );
  return (
    <section className="card proposal" aria-label={t('Remember this?')}>
      <div className="cluster">
        <Brain />
        <strong className="grow">{t('Remember this?')}</strong>
        {Boolean(proposal.skipped) && (
          <span className="muted small">
            {tn(proposal.skipped ?? 0, 'You have skipped this kind once', 'You have skipped this kind {n} times')}
          </span>
        )}
      </div>
      <Form action={t('Remember')} onSubmit={keep} extra={extra} locked={!canDecide}>
        <textarea aria-label={t('Text')} name="text" rows={2} defaultValue={proposal.text} required />
      </Form>
    </section>
  );
}

/** Nothing is shown of one that is deleted, or is for another person's own memory. */
export function Proposed({ memoryId, canDecide }: { memoryId: string; canDecide: boolean }): ReactNode {
  const { data: memory, error } = useApi(routes.getMemory, { params: { memoryId } });
  if (!memory || error) return null;
  if (memory.status === 'proposed') return <ProposalCard proposal={memory} canDecide={canDecide} />;
  return (
    <p className="remark">
      <Brain />
      <span className="wrapped">
        {memory.status === 'active' ? <Link href={pageOf(memory)}>{t('Remembered')}</Link> : t('Not remembered')}
        {`: ${memory.text}`}
      </span>
    </p>
  );
}
