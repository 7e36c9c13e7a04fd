import { type Provider, type ProviderModel, routes } from '@muster/api';
import { Pencil, Plus, RefreshCw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { nameTaken, ONLY_IF_NEW, type Save } from '../../api/edits.ts';
import { useAction } from '../../api/hooks.ts';
import { factsOf } from '../../chat/model-picker.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { Card, Empty, Item } from '../../ui/card.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field, Form, type FormValues } from '../../ui/form.tsx';
import { hasWords } from '../../ui/picker.tsx';
import { t } from '../../words/t.ts';
import { RemovalDialog } from './removal.tsx';

const LISTED = 30;
const PRICES = ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const;
const SIZES = ['contextWindow', 'maxOutputTokens'] as const;
const FLAGS = ['vision', 'pdf', 'audio', 'video', 'reasons', 'fastMode', 'textMode'] as const;

const labelOf = (field: (typeof PRICES | typeof SIZES | typeof FLAGS)[number]): string =>
  ({
    input: t('Input price'),
    output: t('Output price'),
    cacheRead: t('Cache read price'),
    cacheWrite: t('Cache write price'),
    reasoning: t('Reasoning price'),
    contextWindow: t('Context window'),
    maxOutputTokens: t('Longest answer'),
    vision: t('It takes images'),
    pdf: t('It takes PDFs'),
    audio: t('It takes audio'),
    video: t('It takes video'),
    reasons: t('It can think before it answers'),
    fastMode: t('It has a fast mode'),
    textMode: t('It has no tools, and writes its calls as text'),
  })[field];

/** What is empty is null, and follows the catalog. */
function fieldsIn(entered: FormValues, old: Partial<ProviderModel>) {
  const [input, output, cacheRead, cacheWrite, reasoning] = PRICES.map((name) => entered.usd(name));
  const typed = { input, output, cacheRead, cacheWrite, reasoning };
  if (!(input && output) && Object.values(typed).some(Boolean))
    throw new Error(t('Prices need both the input and the output price.'));
  return {
    prices: input && output ? { ...old.prices, ...typed, input, output } : null,
    contextWindow: entered.number('contextWindow') || null,
    maxOutputTokens: entered.number('maxOutputTokens') || null,
    // A box that nobody has ticked is no answer.
    ...Object.fromEntries(
      FLAGS.map((name) => [name, entered.checked(name) || (old[name] === undefined ? undefined : false)]),
    ),
  };
}

function ModelDialog({
  providerId,
  model,
  onClose,
}: {
  providerId: string;
  model: Partial<ProviderModel>;
  onClose(): void;
}): ReactNode {
  async function submit(entered: FormValues, save: Save): Promise<void> {
    const body = fieldsIn(entered, model);
    if (model.id) await save(routes.updateModel, { params: { providerId, modelId: model.id }, body });
    else {
      const id = entered.text('id');
      const given = Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
      await client
        .call(routes.addModel, { params: { providerId }, body: { id, ...given }, headers: ONLY_IF_NEW })
        .catch(nameTaken(id));
    }
    onClose();
  }
  return (
    <Dialog title={model.id ?? t('Add a model')} onClose={onClose}>
      <Form action={t('Save')} of={model} onSubmit={submit}>
        {!model.id && <Field label={t('The provider’s id for it')} name="id" required />}
        <p className="muted small">
          {t('Prices are US dollars per million tokens. What you leave empty comes from the catalog.')}
        </p>
        <div className="pair">
          {PRICES.map((name) => (
            <Field
              key={name}
              label={labelOf(name)}
              name={name}
              inputMode="decimal"
              defaultValue={model.prices?.[name]}
            />
          ))}
          {SIZES.map((name) => (
            <Field key={name} label={labelOf(name)} name={name} inputMode="numeric" defaultValue={model[name]} />
          ))}
        </div>
        {FLAGS.map((name) => (
          <Checkbox key={name} label={labelOf(name)} name={name} defaultChecked={model[name]} />
        ))}
      </Form>
    </Dialog>
  );
}

export function ProviderModels({
  provider: { id: providerId, cloud, models, removedModels },
  isAdmin,
}: {
  provider: Provider;
  isAdmin: boolean;
}): ReactNode {
  const params = { providerId };
  const [search, setSearch] = useState('');
  const [edited, setEdited] = useState<Partial<ProviderModel>>();
  const [removed, setRemoved] = useState<string>();
  const discover = useAction(() => client.call(routes.discoverModels, { params }));
  const restore = useAction((id: string) => client.call(routes.addModel, { params, body: { id } }));
  const found = models.filter(({ id, name }) => hasWords(`${id} ${name ?? ''}`, search));
  const actions = (
    <>
      {!cloud && (
        <Button icon={RefreshCw} busy={discover.isPending} onClick={() => discover.mutate()}>
          {t('Ask its server')}
        </Button>
      )}
      <Button icon={Plus} onClick={() => setEdited({})}>
        {t('Add a model')}
      </Button>
    </>
  );
  return (
    <Card
      title={t('Models')}
      about={t('With their window, and dollars per million tokens in and out.')}
      actions={isAdmin && actions}
    >
      {models.length > 8 && (
        <input
          type="search"
          aria-label={t('Search')}
          placeholder={t('Search')}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {!models.length && <Empty>{t('It has no models yet. Ask its server, add one, or sync the catalog.')}</Empty>}
      <ul className="items">
        {found.slice(0, LISTED).map((model) => (
          <Item
            key={model.id}
            title={model.name ?? model.id}
            detail={
              <>
                {[model.name && model.id, factsOf(model)].filter(Boolean).join(' · ')}
                {model.warnings?.map((warning) => (
                  <p key={warning} className="warn">
                    {warning}
                  </p>
                ))}
              </>
            }
          >
            {isAdmin && (
              <IconButton icon={Pencil} label={`${t('Edit')} ${model.id}`} onClick={() => setEdited(model)} />
            )}
            {isAdmin && (
              <IconButton icon={Trash2} label={`${t('Remove')} ${model.id}`} onClick={() => setRemoved(model.id)} />
            )}
          </Item>
        ))}
        {isAdmin &&
          removedModels
            .filter((id) => hasWords(id, search))
            .map((id) => (
              <Item
                key={id}
                title={
                  <>
                    {id}
                    <span className="badge">{t('Removed')}</span>
                  </>
                }
              >
                <Button look="quiet" onClick={() => restore.mutate(id)}>
                  {t('Restore')}
                </Button>
              </Item>
            ))}
      </ul>
      {found.length > LISTED && (
        <p className="muted small">{t('Search to see the other {n}.', { n: found.length - LISTED })}</p>
      )}
      {edited && <ModelDialog providerId={providerId} model={edited} onClose={() => setEdited(undefined)} />}
      {removed && (
        <RemovalDialog
          name={removed}
          takes={(model) => model === `${providerId}/${removed}`}
          onRemove={(replacement) =>
            client.call(routes.removeModel, { params: { providerId, modelId: removed }, query: { replacement } })
          }
          onClose={() => setRemoved(undefined)}
        />
      )}
    </Card>
  );
}
