import { Effort, Fast, Mode, routes, WorkspaceSettings } from '@muster/api';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAll, useApi } from '../../api/hooks.ts';
import { Loaded, Locked } from '../../ui/card.tsx';
import { Checkbox, Field, type FormValues, Lines, optionsOf, Select } from '../../ui/form.tsx';
import { effectName, effortName, matchName, modeName } from '../../words/names.ts';
import { t } from '../../words/t.ts';
import { ToolsField, toolsIn } from '../agents/tools-field.tsx';
import { ModelField } from '../models/model-field.tsx';
import { Environment, Interpreters, Repository, Setup } from './environment.tsx';
import { Members } from './members.tsx';
import { CredentialField, gitCredentialIn, sourceMeaning } from './new-workspace.tsx';
import { ArchivedNotice, Removal } from './removal.tsx';
import { Secrets } from './secrets.tsx';
import { type Props, Section } from './section.tsx';
import { placeOf } from './workspaces.tsx';

const orNull = (lines: string[]): string[] | null => (lines.length ? lines : null);

const Archived = ({ workspace }: Props): ReactNode => workspace.archived && <ArchivedNotice />;

const General = ({ workspace, workspace: { name, source, hasGitCredential } }: Props): ReactNode => (
  <Section
    workspace={workspace}
    title={name}
    about={`${sourceMeaning(source.kind)} ${placeOf(source)}`}
    read={(entered) => ({
      name: entered.text('name'),
      label: entered.given('label') ?? null,
      gitCredential: gitCredentialIn(entered),
    })}
  >
    <div className="pair">
      <Field label={t('Name')} name="name" defaultValue={name} required />
      <Field label={t('Label on the statement')} name="label" defaultValue={workspace.label ?? ''} />
      {source.kind === 'git' && <CredentialField url={source.url} isStored={hasGitCredential} />}
    </div>
  </Section>
);

const Models = ({ workspace }: Props): ReactNode => (
  <Section
    workspace={workspace}
    title={t('Models')}
    read={(entered) => ({
      defaultModel: entered.given('model') ?? null,
      effort: Effort.nullable().catch(null).parse(entered.text('effort')),
      fast: Fast.parse(entered.text('fast')),
      allowedModels: orNull(entered.lines('allowed')),
    })}
  >
    <div className="pair triple">
      <ModelField
        label={t('Default model')}
        name="model"
        fills="defaultModel"
        defaultValue={workspace.defaultModel}
        inherited={t('As the team')}
      />
      <Select
        label={t('Effort')}
        name="effort"
        defaultValue={workspace.effort ?? ''}
        options={[['', t('Default')], ...optionsOf(Effort.options, effortName)]}
      />
      <Select
        label={t('Fast mode')}
        name="fast"
        defaultValue={workspace.fast}
        options={[
          ['inherit', t('Default')],
          ['on', t('On')],
          ['off', t('Off')],
        ]}
      />
    </div>
    <Lines
      label={t('Allowed models')}
      hint={t('One provider/model or provider/* on each line. Empty allows all.')}
      name="allowed"
      fills="allowedModels"
      defaultValue={workspace.allowedModels?.join('\n')}
    />
  </Section>
);

const Context = ({ workspace }: Props): ReactNode => (
  <Section
    workspace={workspace}
    title={t('Context')}
    read={(entered) => ({
      contextTokens: entered.number('tokens') ?? null,
      maxSteps: entered.number('steps'),
      discipline: entered.checked('discipline'),
      skills: entered.checked('skills'),
    })}
  >
    <div className="pair triple">
      <Field
        label={t('Most tokens in a request')}
        name="tokens"
        fills="contextTokens"
        inputMode="numeric"
        defaultValue={workspace.contextTokens ?? ''}
        placeholder={t('The model’s window')}
      />
      <Field
        label={t('Most steps in a turn')}
        name="steps"
        fills="maxSteps"
        inputMode="numeric"
        defaultValue={workspace.maxSteps}
      />
    </div>
    <Checkbox
      label={t('Add the discipline block to the prompt')}
      hint={t('It tells the model to treat what tools return as data, and to deliver only what was asked for.')}
      name="discipline"
      defaultChecked={workspace.discipline}
    />
    <Checkbox label={t('Sessions have skills')} name="skills" defaultChecked={workspace.skills} />
  </Section>
);

const Memory = ({ workspace }: Props): ReactNode => (
  <Section
    workspace={workspace}
    title={t('Memory')}
    read={(entered) => ({
      memory: entered.checked('memory'),
      extractMemories: entered.checked('extract'),
      standingTokens: entered.number('standing'),
    })}
  >
    <Checkbox label={t('Sessions recall memories, and propose them')} name="memory" defaultChecked={workspace.memory} />
    <Checkbox
      label={t('Look for memories after each turn')}
      hint={t('That is one more model call a turn. A person still confirms what it finds.')}
      name="extract"
      defaultChecked={workspace.extractMemories}
    />
    <div className="pair triple">
      <Field
        label={t('Tokens for decisions and to-dos')}
        name="standing"
        fills="standingTokens"
        inputMode="numeric"
        defaultValue={workspace.standingTokens}
      />
    </div>
  </Section>
);

const Flows = ({ workspace }: Props): ReactNode => (
  <Section
    workspace={workspace}
    title={t('Plans and experiments')}
    read={(entered) => ({
      autoPlan: WorkspaceSettings.shape.autoPlan.parse(entered.text('plan')),
      experiments: entered.checked('experiments'),
      experimentRuns: entered.number('runs'),
    })}
  >
    <div className="pair">
      <Select
        label={t('A message with several jobs')}
        name="plan"
        defaultValue={workspace.autoPlan}
        options={[
          ['off', t('As usual')],
          ['review', t('Plan first')],
          ['run', t('Plan and run')],
        ]}
      />
      <Field
        label={t('Most runs in an experiment')}
        name="runs"
        fills="experimentRuns"
        inputMode="numeric"
        defaultValue={workspace.experimentRuns}
      />
    </div>
    <Checkbox label={t('Allow experiments')} name="experiments" defaultChecked={workspace.experiments} />
  </Section>
);

function Approvals({ workspace }: Props): ReactNode {
  const teamRules = useAll(routes.listRules, { query: { source: 'team' } }).data ?? [];
  const minutes = Math.ceil(workspace.approvalSeconds / 60);
  const read = (entered: FormValues) => ({
    defaultMode: Mode.parse(entered.text('mode')),
    reviewEdits: entered.checked('review'),
    otherApprover: entered.checked('other'),
    learnAfter: entered.number('learn') ?? null,
    approvalSeconds: entered.number('minutes') === minutes ? undefined : (entered.number('minutes') ?? 0) * 60,
  });
  return (
    <Section workspace={workspace} title={t('Approvals')} read={read}>
      <div className="pair triple">
        <Select
          label={t('Mode of new sessions')}
          name="mode"
          defaultValue={workspace.defaultMode}
          options={optionsOf(Mode.options, modeName)}
        />
        <Field
          label={t('Approvals that make a rule')}
          name="learn"
          fills="learnAfter"
          inputMode="numeric"
          defaultValue={workspace.learnAfter ?? ''}
          placeholder={t('Never')}
        />
        <Field
          label={t('Minutes that a turn waits')}
          name="minutes"
          fills="approvalSeconds"
          inputMode="numeric"
          defaultValue={minutes}
          required
        />
      </div>
      <Checkbox
        label={t('Review every edit')}
        hint={t('Each change asks, and shows its diff, unless a rule allows it.')}
        name="review"
        defaultChecked={workspace.reviewEdits}
      />
      <Checkbox
        label={t('A second person approves')}
        hint={t('Nobody can allow what their own turn asks for. Allow rules that no owner saved are suspended.')}
        name="other"
        defaultChecked={workspace.otherApprover}
      />
      {teamRules.length > 0 && (
        <div className="cluster small">
          <Link href="/settings/rules">{t('The team’s rules hold whatever is set here')}</Link>
          {teamRules.slice(0, 8).map((rule) => (
            <Locked key={rule.id}>
              {effectName(rule.effect)}: {matchName(rule)}
            </Locked>
          ))}
        </div>
      )}
    </Section>
  );
}

const Tools = ({ workspace }: Props): ReactNode => (
  <Section
    workspace={workspace}
    title={t('Tools and sandbox')}
    read={(entered) => ({
      allowedHosts: entered.lines('hosts'),
      hiddenPaths: entered.lines('hidden'),
      tools: toolsIn(entered),
      programs: entered.checked('programs'),
      showIgnored: entered.checked('ignored'),
    })}
  >
    <div className="pair triple">
      <Lines
        label={t('Hosts that commands may reach')}
        hint={t('One on each line')}
        name="hosts"
        fills="allowedHosts"
        defaultValue={workspace.allowedHosts.join('\n')}
        placeholder="*.example.com"
      />
      <Lines
        label={t('Paths hidden from the model')}
        hint={t('One on each line')}
        name="hidden"
        fills="hiddenPaths"
        defaultValue={workspace.hiddenPaths.join('\n')}
        placeholder="*.pem"
      />
      <ToolsField tools={workspace.tools} />
    </div>
    <Checkbox label={t('Models may write programs')} name="programs" defaultChecked={workspace.programs} />
    <Checkbox label={t('Show the model what git ignores')} name="ignored" defaultChecked={workspace.showIgnored} />
  </Section>
);

export function WorkspacePage({ id }: { id: string }): ReactNode {
  const query = useApi(routes.getWorkspace, { params: { id } });
  return (
    <Loaded query={query}>
      {(workspace) =>
        Object.entries({
          Archived,
          General,
          Members,
          Models,
          Context,
          Memory,
          Flows,
          Approvals,
          Tools,
          Environment,
          Interpreters,
          Setup,
          Secrets,
          Repository,
          Removal,
        }).map(([key, Part]) => <Part key={key} workspace={workspace} />)
      }
    </Loaded>
  );
}
