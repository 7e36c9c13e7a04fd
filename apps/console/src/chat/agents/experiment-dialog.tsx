import { type Experiment, type ExperimentPreview, routes, type Workspace } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { CheckFields, checkOf, draftsOf } from '../../schedules/editor/check-fields.tsx';
import { ModelField } from '../../settings/models/model-field.tsx';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Form, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
import { Table } from '../../ui/table.tsx';
import { t } from '../../words/t.ts';
import { RoleField, RowsOf } from './fields.tsx';

const Preview = ({ preview: { runs, maxRuns, stages } }: { preview: ExperimentPreview }): ReactNode => (
  <div className="experiment-stages stack tight" role="status">
    <p>
      {t('{runs} runs, of the {most} that this workspace allows. No model has been called.', { runs, most: maxRuns })}
    </p>
    <Table
      label={t('Preview')}
      rows={stages.flatMap((stage, at) => stage.map((run) => ({ ...run, stage: at + 1 })))}
      keyOf={({ output }) => output}
      words={3}
      columns={[
        [t('Stage'), ({ stage }) => stage],
        [t('Variant'), ({ variant }) => variant],
        [t('Output'), ({ output }) => output],
      ]}
    />
  </div>
);

interface Props {
  workspace: Workspace;
  sessionId: string | undefined;
  experiment: Experiment | undefined;
  onDone(experiment: Experiment): void;
  onClose(): void;
}

export function ExperimentDialog({ workspace, sessionId, experiment, onDone, onClose }: Props): ReactNode {
  const [checks, setChecks] = useState(draftsOf(experiment?.checks ?? []));
  const [preview, setPreview] = useState<ExperimentPreview>();
  async function submit(entered: FormValues): Promise<void> {
    const models = entered.all('model');
    const body = {
      variants: entered.all('role').map((role, at) => ({ role: role || undefined, model: models[at] || undefined })),
      repeats: entered.number('repeats') ?? 1,
      parallel: entered.checked('parallel'),
      checks: checks.map(checkOf),
    };
    setPreview(undefined);
    const shown = sessionId
      ? await client.call(routes.previewExperiment, { params: { id: sessionId }, body })
      : undefined;
    if (entered.checked('preview')) setPreview(shown);
    else onDone(body);
  }
  const extra = sessionId && (
    <Button type="submit" name="preview" value="yes">
      {t('Preview')}
    </Button>
  );
  return (
    <Dialog title={t('Experiment')} onClose={onClose}>
      <Form
        action={t('Use for the next message')}
        extra={extra}
        result={preview && <Preview preview={preview} />}
        onSubmit={submit}
      >
        <RowsOf
          initial={experiment?.variants ?? [{}, {}]}
          blank={{}}
          most={workspace.experimentRuns}
          adding={t('Add a variant')}
        >
          {({ role, model = null }, n) => (
            <>
              <RoleField label={t('Role {n}', { n })} role={role} inherited={t('As the session')} />
              <ModelField
                label={t('Model {n}', { n })}
                name="model"
                defaultValue={model}
                inherited={t('As the session')}
                allowed={workspace.allowedModels}
              />
            </>
          )}
        </RowsOf>
        <div className="pair">
          <Select
            label={t('Runs of each')}
            name="repeats"
            defaultValue={experiment?.repeats}
            options={optionsOf(['1', '2', '3'])}
          />
        </div>
        <Checkbox
          label={t('Run them at the same time')}
          hint={t('Each run has its own copy of the files.')}
          name="parallel"
          defaultChecked={experiment?.parallel ?? true}
        />
        <CheckFields
          about={t('They are made after each run, and counted in the comparison.')}
          drafts={checks}
          onChange={setChecks}
        />
      </Form>
    </Dialog>
  );
}
