import { NewSchedule, type Schedule } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { RoleField } from '../../chat/agents/fields.tsx';
import { ModelField } from '../../settings/models/model-field.tsx';
import { Field, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
import { catchUpName } from '../../words/schedules.ts';
import { t } from '../../words/t.ts';
import { Fold } from './fold.tsx';
import { secondsOf, spanOf } from './span.ts';
import { SpanField } from './span-field.tsx';

const CatchUp = NewSchedule.shape.catchUp.unwrap();
const DEFAULT_STEPS = NewSchedule.shape.maxSteps.parse(undefined);
const DEFAULT_WAIT_SECONDS = 3600;

type Settings = Pick<Schedule, 'model' | 'role' | 'maxSteps' | 'catchUp' | 'approvalSeconds'>;

export const enteredCatchUp = (entered: FormValues): Settings['catchUp'] => CatchUp.parse(entered.text('catchUp'));

export const enteredSettings = (entered: FormValues): Omit<Settings, 'catchUp'> => ({
  model: entered.given('model') ?? null,
  role: entered.given('role') ?? null,
  maxSteps: entered.number('maxSteps') ?? DEFAULT_STEPS,
  approvalSeconds: entered.checked('approvalSeconds') ? Number(entered.text('approvalSeconds')) : null,
});

interface RunFieldsProps {
  /** A trigger has none, and so misses no runs. */
  hasTimes: boolean;
  settings: Partial<Settings> | undefined;
  /** The workspace's. Null is all. */
  allowedModels: readonly string[] | null;
}

export function RunFields({ hasTimes, settings, allowedModels }: RunFieldsProps): ReactNode {
  const [waits, setWaits] = useState(Boolean(settings?.approvalSeconds));
  const [deadline, setDeadline] = useState(spanOf(settings?.approvalSeconds ?? DEFAULT_WAIT_SECONDS));
  const [catchUp, setCatchUp] = useState(settings?.catchUp ?? 'none');
  return (
    <>
      <Fold title={t('Model and steps')}>
        <div className="pair triple">
          <ModelField
            label={t('Model')}
            name="model"
            defaultValue={settings?.model ?? null}
            inherited={t('As the role or the workspace')}
            allowed={allowedModels}
          />
          <RoleField label={t('Role')} role={settings?.role} inherited={t('Default')} />
          <Field
            label={t('Steps at most')}
            hint={t('A run that needs more is blocked.')}
            name="maxSteps"
            inputMode="numeric"
            placeholder={String(DEFAULT_STEPS)}
            defaultValue={settings?.maxSteps ?? DEFAULT_STEPS}
          />
        </div>
      </Fold>
      <Fold title={t('Approvals')} state={waits ? t('Waits for an approver') : t('Nobody is asked')}>
        <div className="pair">
          <Select
            label={t('A call that no rule allows')}
            value={waits ? 'wait' : 'refuse'}
            options={[
              ['refuse', t('Is refused')],
              ['wait', t('Waits for an approver')],
            ]}
            onChange={({ target }) => setWaits(target.value === 'wait')}
          />
          {waits && <SpanField label={t('Deadline')} span={deadline} onChange={setDeadline} />}
          {waits && <input type="hidden" name="approvalSeconds" value={String(secondsOf(deadline))} />}
        </div>
      </Fold>
      {hasTimes && (
        <Fold title={t('Missed runs')} state={catchUpName(catchUp)}>
          <Select
            label={t('If the server was down at their time')}
            name="catchUp"
            value={catchUp}
            options={optionsOf(CatchUp.options, catchUpName)}
            onChange={({ target }) => setCatchUp(CatchUp.parse(target.value))}
          />
        </Fold>
      )}
    </>
  );
}
