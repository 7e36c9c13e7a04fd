import { Finding, routes, type UnknownCall } from '@muster/api';
import { visible } from '@muster/client';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { client } from '../api/cache.ts';
import { useAction, useApi } from '../api/hooks.ts';
import { useWorkspace } from '../api/lists.ts';
import { titleOf } from '../chat/session-menu.tsx';
import { Code } from '../text/code.tsx';
import { Button } from '../ui/button.tsx';
import { Problem } from '../ui/problem.tsx';
import { ago } from '../words/format.ts';
import { findingName } from '../words/names.ts';
import { t } from '../words/t.ts';
import { useCheckFinding } from './decided-before.ts';

export function UnknownCallItem({ call }: { call: UnknownCall }): ReactNode {
  const { id: callId, sessionId, tool, target, startedAt } = call;
  const session = useApi(routes.getSession, { params: { id: sessionId } }).data;
  const workspace = useWorkspace(call.workspaceId);
  const [note, setNote] = useState('');
  const checkFinding = useCheckFinding();
  const { mutate, isPending, isSuccess, error } = useAction(
    (finding: Finding) =>
      client
        .call(routes.resolveUnknownCall, { params: { callId }, body: { finding, note: note.trim() || undefined } })
        .then((found) => checkFinding(found, finding)),
    { showsError: true },
  );
  const title = t('Did this {tool} call happen?', { tool });
  return (
    <li className="stack tight">
      <div className="cluster">
        {session && (
          <Link className="clipped" href={`/sessions/${sessionId}?turn=${call.turnId}`}>
            {titleOf(session)}
          </Link>
        )}
        <span className="muted small">
          {[workspace?.name, startedAt && ago(startedAt)].filter(Boolean).join(' · ')}
        </span>
      </div>
      <fieldset className="approval" tabIndex={-1} aria-label={title}>
        <div>
          <strong className="wrapped">{title}</strong>
          <p className="muted small">
            {t(
              'A crash has hidden its outcome, and it was not run again. Look, and record what you find: the model is told.',
            )}
          </p>
        </div>
        {target && <Code text={visible(target)} language={tool === 'bash' ? 'bash' : undefined} />}
        <Problem error={error} />
        <div className="cluster">
          {Finding.options.map((finding) => (
            <Button key={finding} onClick={() => isPending || isSuccess || mutate(finding)}>
              {findingName(finding)}
            </Button>
          ))}
          <input
            className="note"
            maxLength={20_000}
            aria-label={t('A note for the model')}
            placeholder={t('A note for the model')}
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
        </div>
      </fieldset>
    </li>
  );
}
