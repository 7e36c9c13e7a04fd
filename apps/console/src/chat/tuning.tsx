import { Effort, Mode, routes, type Session, type Workspace } from '@muster/api';
import type { NamedModel } from '@muster/client';
import { Brain, ChevronDown, Eye, FastForward, Hand, type LucideIcon, Pencil, Zap } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../api/hooks.ts';
import { useModels } from '../api/lists.ts';
import { Button } from '../ui/button.tsx';
import { Menu } from '../ui/menu.tsx';
import { effortName, modeMeaning, modeName } from '../words/names.ts';
import { t } from '../words/t.ts';
import { AgentModelPicker } from './agents/agent-model.tsx';
import { RoleButton } from './agents/flow-menu.tsx';
import { ModelPicker } from './model-picker.tsx';

export type Tuning = Pick<Session, 'model' | 'effort' | 'fast' | 'mode' | 'role' | 'agent'>;

const MODE_ICONS: Record<Mode, LucideIcon> = { read_only: Eye, ask: Hand, write: Pencil, auto: FastForward };

/** What a turn would run with, once everything that is inherited has been. */
export interface EffectiveTuning {
  models: NamedModel[];
  usual: string | undefined;
  name: string | undefined;
  model: NamedModel | undefined;
  isFast: boolean;
}

export function useEffectiveTuning(workspace: Workspace | undefined, tuning: Tuning): EffectiveTuning {
  const models = useModels(workspace?.allowedModels);
  const aliases = useApi(routes.getSettings, {}, { staleTime: 60_000 }).data?.aliases ?? {};
  const usual =
    useApi(routes.getWorkspaceModels, { params: { id: workspace?.id ?? '' } }, { enabled: Boolean(workspace) }).data
      ?.default ?? undefined;
  const name = (tuning.model && Object.hasOwn(aliases, tuning.model) ? aliases[tuning.model] : tuning.model) ?? usual;
  const plain = models.find(({ fullName }) => fullName === name);
  const fast = models.find(({ fullName }) => `${fullName}-fast` === name);
  return {
    models,
    usual,
    name,
    model: plain ?? fast,
    isFast: Boolean(!plain && fast) || (tuning.fast === 'inherit' ? workspace?.fast : tuning.fast) === 'on',
  };
}

interface BarProps {
  tuning: Tuning;
  effective: EffectiveTuning;
  /** Undefined for someone who may not change the session. */
  onTune: ((changes: Partial<Tuning>) => void) | undefined;
}

export function TuningBar({
  tuning: { mode, effort, model: own, role, agent },
  effective: { models, usual, name, model, isFast },
  onTune,
}: BarProps): ReactNode {
  const [isPicking, setPicking] = useState(false);
  const lock = onTune ? {} : { disabled: true, title: t('Only the session’s author changes this') };
  const modes = (
    <Menu
      align="start"
      trigger={
        <Button look="quiet" className={`mode-${mode}`} icon={MODE_ICONS[mode]} title={t('Mode')} {...lock}>
          {modeName(mode)}
        </Button>
      }
      items={Mode.options.map((one) => ({
        label: modeName(one),
        detail: modeMeaning(one),
        icon: MODE_ICONS[one],
        isChosen: one === mode,
        run: () => onTune?.({ mode: one }),
      }))}
    />
  );
  // An outside agent brings its own models.
  if (agent)
    return (
      <>
        {modes}
        <span className="badge" title={t('Outside agent')}>
          {agent}
        </span>
        <Button look="quiet" className="model" title={t('Model')} onClick={() => setPicking(true)} {...lock}>
          <span className="clipped">{own ?? t('Model')}</span>
          <ChevronDown />
        </Button>
        {isPicking && (
          <AgentModelPicker
            agentName={agent}
            chosen={own}
            onPick={(picked) => onTune?.({ model: picked })}
            onClose={() => setPicking(false)}
          />
        )}
      </>
    );
  return (
    <>
      {modes}
      <RoleButton role={role} onPick={onTune && ((picked) => onTune({ role: picked }))} />
      <Button look="quiet" className="model" title={name ?? t('Model')} onClick={() => setPicking(true)} {...lock}>
        <span className="clipped">{model?.name ?? model?.id ?? name ?? t('Model')}</span>
        <ChevronDown />
      </Button>
      {model && model.reasons !== false && (
        <Menu
          align="start"
          trigger={
            <Button
              look="quiet"
              icon={Brain}
              title={t('Effort')}
              aria-label={`${t('Effort')}: ${effort ? effortName(effort) : t('Default')}`}
              {...lock}
            >
              {effort && effortName(effort)}
            </Button>
          }
          items={[null, ...(model.efforts ?? Effort.options)].map((one) => ({
            label: one ? effortName(one) : t('Default'),
            isChosen: one === effort,
            run: () => onTune?.({ effort: one }),
          }))}
        />
      )}
      {model?.fastMode && (
        <Button
          look="quiet"
          icon={Zap}
          aria-pressed={isFast}
          aria-label={t('Fast mode')}
          title={`${t('Fast mode')} (/fast)`}
          onClick={() => onTune?.({ fast: isFast ? 'off' : 'on' })}
          {...lock}
        >
          {isFast && t('Fast')}
        </Button>
      )}
      {isPicking && (
        <ModelPicker
          models={models}
          chosen={own}
          inherited={usual}
          onPick={(picked) => onTune?.({ model: picked })}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}
