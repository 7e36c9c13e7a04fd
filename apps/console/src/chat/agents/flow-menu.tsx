import { DEFAULT_ROLE, type Flow, type NewTurn, type Workspace } from '@muster/api';
import { FlaskConical, ListTree, type LucideIcon, MessageSquare, UserRoundCog, Workflow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRoles } from '../../api/lists.ts';
import { Button } from '../../ui/button.tsx';
import { Menu } from '../../ui/menu.tsx';
import { hasWords, Picker } from '../../ui/picker.tsx';
import { t } from '../../words/t.ts';
import { ExperimentDialog } from './experiment-dialog.tsx';
import { PipelineDialog } from './pipeline-dialog.tsx';

/** How the next message is to be worked on. With none of these, the session's model does it. */
export type FlowChoice = Pick<NewTurn, 'plan' | 'pipeline' | 'experiment'>;

/** What asks for the same flow again. */
export function choiceOf(flow: Flow): FlowChoice {
  switch (flow.kind) {
    case 'plan':
      return { plan: flow.review ? { review: true } : true };
    case 'pipeline':
      return { pipeline: flow.stages.map(({ role }) => role) };
    case 'experiment': {
      const { kind: _, ...experiment } = flow;
      return { experiment };
    }
    case 'pull_request':
      return {};
  }
}

function iconAndLabel({ plan, pipeline, experiment }: FlowChoice): [LucideIcon, string | undefined] {
  if (pipeline) return [Workflow, pipeline.join(' → ')];
  if (experiment) return [FlaskConical, t('Experiment')];
  if (plan) return [ListTree, plan === true ? t('Plan and run') : t('Plan first')];
  return plan === false ? [MessageSquare, t('No plan')] : [ListTree, undefined];
}

interface FlowMenuProps {
  flow: FlowChoice;
  workspace: Workspace;
  /** Undefined before the first message. */
  sessionId: string | undefined;
  onChange(flow: FlowChoice): void;
}

export function FlowMenu({ flow, workspace, sessionId, onChange }: FlowMenuProps): ReactNode {
  const [editing, setEditing] = useState<'pipeline' | 'experiment'>();
  const [icon, name] = iconAndLabel(flow);
  const close = (): void => setEditing(undefined);
  const label = t('How to work on it');
  function choose(chosen: FlowChoice): void {
    onChange(chosen);
    close();
  }
  return (
    <>
      <Menu
        align="start"
        trigger={
          <Button
            look="quiet"
            className={name && 'chosen'}
            icon={icon}
            title={label}
            aria-label={name ? `${label}: ${name}` : label}
          >
            {name && <span className="clipped">{name}</span>}
          </Button>
        }
        items={[
          { label: t('As usual'), icon: MessageSquare, isChosen: !name, run: () => choose({}) },
          workspace.autoPlan !== 'off' && {
            label: t('No plan'),
            detail: t('Even if the message has several jobs'),
            icon: MessageSquare,
            isChosen: flow.plan === false,
            run: () => choose({ plan: false }),
          },
          {
            label: t('Plan first'),
            detail: t('You review the steps before any runs'),
            icon: ListTree,
            isChosen: typeof flow.plan === 'object',
            run: () => choose({ plan: { review: true } }),
          },
          { label: t('Plan and run'), icon: ListTree, isChosen: flow.plan === true, run: () => choose({ plan: true }) },
          {
            label: t('Pipeline'),
            detail: t('Roles in order, each building on the last'),
            icon: Workflow,
            isChosen: Boolean(flow.pipeline),
            run: () => setEditing('pipeline'),
          },
          workspace.experiments && {
            label: t('Experiment'),
            detail: t('Compare roles or models on one task'),
            icon: FlaskConical,
            isChosen: Boolean(flow.experiment),
            run: () => setEditing('experiment'),
          },
        ]}
      />
      {editing === 'pipeline' && (
        <PipelineDialog roles={flow.pipeline} onDone={(pipeline) => choose({ pipeline })} onClose={close} />
      )}
      {editing === 'experiment' && (
        <ExperimentDialog
          {...{ workspace, sessionId }}
          experiment={flow.experiment}
          onDone={(experiment) => choose({ experiment })}
          onClose={close}
        />
      )}
    </>
  );
}

/** Without `onPick`, it is not this person's to change. */
export function RoleButton({
  role,
  onPick,
}: {
  role: string | null;
  onPick: ((role: string | null) => void) | undefined;
}): ReactNode {
  const roles = useRoles().data ?? [];
  const [search, setSearch] = useState<string>();
  const choices = roles
    .filter(({ name, description }) => hasWords(`${name} ${description}`, search ?? ''))
    .map(({ name, description }) => ({
      id: name,
      label: name,
      detail: description,
      isChosen: name === (role ?? DEFAULT_ROLE),
      run: () => onPick?.(name === DEFAULT_ROLE ? null : name),
    }));
  return (
    <>
      <Button
        look="quiet"
        icon={UserRoundCog}
        title={t('Role')}
        aria-label={`${t('Role')}: ${role ?? DEFAULT_ROLE}`}
        disabled={!onPick}
        onClick={() => setSearch('')}
      >
        {role && <span className="clipped">{role}</span>}
      </Button>
      {search !== undefined && (
        <Picker
          title={t('Choose a role')}
          search={search}
          onSearch={setSearch}
          groups={[{ heading: t('Roles'), choices }]}
          onClose={() => setSearch(undefined)}
        />
      )}
    </>
  );
}
