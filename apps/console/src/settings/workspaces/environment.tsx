import { Forge, routes, USUAL_LOCKFILES } from '@muster/api';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { client } from '../../api/cache.ts';
import { useAction, useAll } from '../../api/hooks.ts';
import { FollowLimits } from '../../chat/follow.tsx';
import { Button } from '../../ui/button.tsx';
import { Card, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Checkbox, Field, Lines, Select } from '../../ui/form.tsx';
import { Table } from '../../ui/table.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from '../../words/t.ts';
import { type Props, Section } from './section.tsx';

const MIRRORS = { npm: 'npm', pypi: 'PyPI', go: 'Go' } as const;
const KINDS = ['npm', 'pypi', 'go'] as const;

export function Environment({ workspace }: Props): ReactNode {
  const offered = useAll(routes.listToolchains, {}).data ?? [];
  // Its own come first, since their order is that of PATH.
  const names = new Set([
    ...workspace.toolchains,
    ...offered.flatMap(({ name, status }) => (status === 'ready' ? name : [])),
  ]);
  return (
    <Section
      workspace={workspace}
      title={t('Environment')}
      about={t('What its commands have in the sandbox.')}
      read={(entered) => ({
        toolchains: entered.all('toolchain'),
        searchPath: entered.lines('path'),
        variables: entered.variables('variables'),
        mirrors: Object.fromEntries(KINDS.map((kind) => [kind, entered.given(kind)])),
      })}
    >
      <div className="cluster spaced">
        {[...names].map((name) => (
          <Checkbox
            key={name}
            label={name}
            name="toolchain"
            value={name}
            defaultChecked={workspace.toolchains.includes(name)}
          />
        ))}
        <Link href="/settings/toolchains">{t('Toolchains')}</Link>
      </div>
      <div className="pair">
        <Lines
          label={t('First on PATH')}
          hint={t('One on each line')}
          name="path"
          fills="searchPath"
          placeholder=".venv/bin"
          defaultValue={workspace.searchPath.join('\n')}
        />
        <Lines
          label={t('Variables')}
          hint={t('One NAME=value on each line')}
          name="variables"
          defaultValue={Object.entries(workspace.variables)
            .map(([name, value]) => `${name}=${/^["'\s]|\s$/.test(value) ? `'${value}'` : value}`)
            .join('\n')}
        />
      </div>
      <div className="pair triple">
        {KINDS.map((kind) => (
          <Field
            key={kind}
            label={t('{name} mirror', { name: MIRRORS[kind] })}
            name={kind}
            defaultValue={workspace.mirrors[kind]}
          />
        ))}
      </div>
    </Section>
  );
}

export function Interpreters({ workspace: { id, right, toolchains, searchPath, variables } }: Props): ReactNode {
  // Asking starts programs, so this is not refreshed with the rest of the screen.
  const query = useQuery({
    queryKey: ['interpreters', id, toolchains, searchPath, variables],
    queryFn: () => client.call(routes.getInterpreters, { params: { id } }),
    enabled: right !== 'read',
  });
  if (right === 'read') return null;
  return (
    <Card title={t('Interpreters')} about={t('As they ran in its sandbox just now, before any setup.')}>
      <Loaded query={query}>
        {({ found, problems }) => (
          <>
            {problems.map((problem) => (
              <p key={problem} className="bad wrapped">
                {problem}
              </p>
            ))}
            <Table
              label={t('Interpreters')}
              rows={found}
              keyOf={({ name }) => name}
              words={3}
              columns={[
                [t('Name'), ({ name }) => name],
                [
                  t('Version'),
                  ({ runs, version }) =>
                    runs ? (
                      version
                    ) : (
                      <span className="bad">{t('It does not run: {problem}', { problem: version })}</span>
                    ),
                ],
                [t('Path'), ({ path }) => path],
              ]}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Setup({ workspace }: Props): ReactNode {
  const reset = useAction(async () => {
    const text = t('Its results and the package caches are removed, and every session sets up again.');
    if (!(await confirm({ title: t('Run the setup anew?'), text, action: t('Run it anew') }))) return;
    await client.call(routes.resetSetup, { params: workspace });
    toast(t('It runs at each session’s next turn.'));
  });
  return (
    <Section
      workspace={workspace}
      title={t('Setup')}
      about={t('It runs once for each change of the lockfiles, and new sessions start from its result.')}
      read={(entered) => ({
        setup: entered.given('setup') ?? null,
        lockfiles: entered.given('lockfiles') ? entered.lines('lockfiles') : null,
        setupSeconds: entered.number('seconds'),
      })}
    >
      <Lines
        label={t('Setup script')}
        name="setup"
        rows={4}
        placeholder="npm ci"
        defaultValue={workspace.setup ?? ''}
      />
      <div className="pair">
        <Lines
          label={t('Lockfiles')}
          hint={t('Empty is those of the usual package managers.')}
          name="lockfiles"
          placeholder={USUAL_LOCKFILES.slice(0, 2).join('\n')}
          defaultValue={workspace.lockfiles?.join('\n')}
        />
        <Field
          label={t('Seconds that it may take')}
          name="seconds"
          fills="setupSeconds"
          inputMode="numeric"
          defaultValue={workspace.setupSeconds}
        />
      </div>
      {workspace.setup && (
        <div>
          <Button onClick={() => reset.mutate()}>{t('Run it anew')}</Button>
        </div>
      )}
    </Section>
  );
}

export const Repository = ({ workspace }: Props): ReactNode =>
  workspace.source.kind === 'git' && (
    <Section
      workspace={workspace}
      title={t('Clones and pull requests')}
      read={(entered) => ({
        submodules: entered.checked('submodules'),
        lfs: entered.checked('lfs'),
        forge: Forge.nullable().catch(null).parse(entered.text('forge')),
        forgeUrl: entered.given('forgeUrl') ?? null,
        followPullRequests: entered.checked('follow'),
        followRounds: entered.number('rounds'),
        followBudgetUsd: entered.usd('budget') ?? null,
      })}
    >
      <Checkbox label={t('Fetch submodules')} name="submodules" defaultChecked={workspace.submodules} />
      <Checkbox label={t('Fetch LFS files')} name="lfs" defaultChecked={workspace.lfs} />
      <div className="pair">
        <Select
          label={t('Pull requests are opened on')}
          name="forge"
          defaultValue={workspace.forge ?? ''}
          options={[
            ['', t('As the host’s name says')],
            ['github', 'GitHub'],
            ['gitlab', 'GitLab'],
            ['gitea', 'Gitea / Forgejo'],
          ]}
        />
        <Field
          label={t('The root of its API')}
          name="forgeUrl"
          placeholder={t('Default')}
          defaultValue={workspace.forgeUrl ?? ''}
        />
      </div>
      <Checkbox
        label={t('Sessions follow their pull requests')}
        hint={t('A review or a failed check starts a turn, as the person whose turn pushed.')}
        name="follow"
        defaultChecked={workspace.followPullRequests}
      />
      <FollowLimits maxRounds={workspace.followRounds} budgetUsd={workspace.followBudgetUsd} />
    </Section>
  );
