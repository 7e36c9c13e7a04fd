import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useModels } from '../../api/lists.ts';
import { ModelPicker } from '../../chat/model-picker.tsx';
import { Button } from '../../ui/button.tsx';
import { Labelled } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';

interface ModelFieldProps {
  label: string;
  name: string;
  fills?: string;
  defaultValue: string | null;
  /** What it means to choose none. Without this, one has to be chosen. */
  inherited?: string;
  /** Those that a workspace allows. Without it, all. */
  allowed?: readonly string[] | null;
}

/** A team can have thousands of models, so they are searched and not listed. */
export function ModelField({ label, name, fills, defaultValue, inherited, allowed }: ModelFieldProps): ReactNode {
  const models = useModels(allowed);
  const [chosen, setChosen] = useState(defaultValue);
  const [isPicking, setPicking] = useState(false);
  return (
    <Labelled label={label} name={name} fills={fills}>
      {(ids) => (
        <>
          <Button {...ids} className="select" onClick={() => setPicking(true)}>
            <span className="grow clipped">{chosen ?? inherited ?? t('Choose a model')}</span>
            <ChevronDown />
          </Button>
          <input type="hidden" name={name} value={chosen ?? ''} />
          {isPicking && (
            <ModelPicker
              models={models}
              chosen={chosen}
              inherited={inherited}
              onPick={setChosen}
              onClose={() => setPicking(false)}
            />
          )}
        </>
      )}
    </Labelled>
  );
}
