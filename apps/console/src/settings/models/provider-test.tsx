import { type ConnectionTest, type Provider, routes } from '@muster/api';
import { CircleCheck } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { client, refresh } from '../../api/cache.ts';
import { useAction } from '../../api/hooks.ts';
import { Button } from '../../ui/button.tsx';
import { BareSelect } from '../../ui/form.tsx';
import { Problem } from '../../ui/problem.tsx';
import { costText, duration } from '../../words/format.ts';
import { t } from '../../words/t.ts';

interface TestProps {
  provider: Provider;
  startsAtOnce?: boolean;
  onResult?(test: ConnectionTest): void;
}

/** Asks one of a provider's models for one small tool call. */
export function ProviderTest({
  provider: { id: providerId, models },
  startsAtOnce = false,
  onResult,
}: TestProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const { mutate, data, error, isPending, reset } = useAction(
    async (model: string | undefined) => {
      if (!models.length) await client.call(routes.discoverModels, { params: { providerId } }).then(() => refresh());
      const result = await client.call(routes.testProvider, { params: { providerId }, body: { model } });
      onResult?.(result);
      return result;
    },
    { showsError: true },
  );
  const starts = useRef(startsAtOnce);
  useEffect(() => {
    if (starts.current) mutate(undefined);
    starts.current = false;
  }, [mutate]);

  const model = chosen ?? data?.model.slice(providerId.length + 1) ?? models[0]?.id;
  return (
    <div className="stack tight">
      <div className="cluster unbroken">
        {models.length > 0 && (
          <BareSelect
            className="grow"
            aria-label={t('Model to test')}
            value={model}
            onChange={({ target }) => {
              setChosen(target.value);
              reset();
            }}
            options={models.map(({ id, name }) => [id, name ?? id])}
          />
        )}
        <Button busy={isPending} onClick={() => mutate(model)}>
          {t('Test')}
        </Button>
      </div>
      <Problem error={error ?? (data && !data.ok && data.detail)} />
      {data?.ok && (
        <p className="notice good" role="status">
          <CircleCheck />
          {t('{model} answered with a tool call.', { model: data.model })} {duration(data.durationMs)} ·{' '}
          {costText(data.costUsd)}
        </p>
      )}
    </div>
  );
}
