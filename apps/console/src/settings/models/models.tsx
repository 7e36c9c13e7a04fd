import { type CatalogSync, LIMITS, routes, type Settings } from '@muster/api';
import { RefreshCw, Trash2, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useAction, useApi } from '../../api/hooks.ts';
import { useIsAdmin } from '../../api/me.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Card, Item, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { FileChooser } from '../../ui/file-chooser.tsx';
import { Checkbox, Field, Form, type FormValues, Lines } from '../../ui/form.tsx';
import { Problem } from '../../ui/problem.tsx';
import { toast } from '../../ui/toast.tsx';
import { size, timeOf } from '../../words/format.ts';
import { t } from '../../words/t.ts';
import { ModelField } from './model-field.tsx';

interface Props {
  settings: Settings;
  locked: boolean;
}

function Roles({ settings, locked }: Props): ReactNode {
  const submit = (entered: FormValues, save: Save): Promise<unknown> =>
    save(routes.updateSettings, {
      body: {
        defaultModel: entered.given('default'),
        summaryModel: entered.given('summary') ?? null,
        embeddingModel: entered.given('embedding') ?? null,
        fallbackModels: entered.lines('fallbacks'),
      },
    });
  return (
    <Form of={settings} locked={locked} onSubmit={submit}>
      <div className="pair triple">
        <ModelField
          label={t('Default model')}
          name="default"
          fills="defaultModel"
          defaultValue={settings.defaultModel}
        />
        <ModelField
          label={t('For summaries')}
          name="summary"
          fills="summaryModel"
          defaultValue={settings.summaryModel}
          inherited={t('The default model')}
        />
        <ModelField
          label={t('For embeddings')}
          name="embedding"
          fills="embeddingModel"
          defaultValue={settings.embeddingModel}
          inherited={t('None')}
        />
      </div>
      <Lines
        label={t('Fallbacks')}
        hint={t('Tried in order when a provider fails. One provider/model on each line.')}
        name="fallbacks"
        fills="fallbackModels"
        defaultValue={settings.fallbackModels.join('\n')}
      />
    </Form>
  );
}

function Aliases({ settings: { aliases }, locked }: Props): ReactNode {
  const set = (alias: string, model: string | null): Promise<unknown> =>
    client.call(routes.updateSettings, { body: { aliases: { [alias]: model } } });
  const remove = useAction((alias: string) => set(alias, null));
  async function add(entered: FormValues): Promise<void> {
    const name = entered.text('alias');
    const { aliases: now } = await client.call(routes.getSettings, {});
    const question = { title: t('Replace {name}?', { name }), text: now[name] ?? '', action: t('Replace') };
    if (!Object.hasOwn(now, name) || (await confirm(question))) await set(name, entered.given('model') ?? 'default');
  }
  return (
    <>
      <ul className="items">
        {Object.entries(aliases).map(([alias, model]) => (
          <Item key={alias} title={alias} detail={model}>
            {!locked && (
              <IconButton icon={Trash2} label={`${t('Remove')} ${alias}`} onClick={() => remove.mutate(alias)} />
            )}
          </Item>
        ))}
      </ul>
      {!locked && (
        <Form key={JSON.stringify(aliases)} action={t('Add')} onSubmit={add}>
          <div className="pair">
            <Field label={t('Alias')} name="alias" fills="aliases" placeholder="cheap" required />
            <ModelField label={t('Model')} name="model" defaultValue={null} />
          </div>
        </Form>
      )}
    </>
  );
}

function Catalog({ settings, locked }: Props): ReactNode {
  const status = useApi(routes.getCatalog, {});
  async function fetchCatalog(file: File | undefined): Promise<CatalogSync> {
    if (!file) return client.call(routes.syncCatalog, {});
    if (file.size > LIMITS.catalogBytes)
      throw new Error(t('{name} is larger than {size}.', { name: file.name, size: size(LIMITS.catalogBytes) }));
    return client.call(routes.importCatalog, { body: new Uint8Array(await file.arrayBuffer()) });
  }
  const sync = useAction(
    (file: File | undefined) =>
      fetchCatalog(file).then(({ changed }) => toast(t('Synced. Models that are new or changed: {n}', { n: changed }))),
    { showsError: true },
  );
  const submit = (entered: FormValues, save: Save): Promise<unknown> =>
    save(routes.updateSettings, {
      body: { catalogUrl: entered.text('url'), catalogDaily: entered.checked('daily') },
    });
  const extra = (
    <>
      <Button icon={RefreshCw} busy={sync.isPending} onClick={() => sync.mutate(undefined)}>
        {t('Sync now')}
      </Button>
      <FileChooser accept=".json" onFiles={([file]) => sync.mutate(file)}>
        {(open) => (
          <Button icon={Upload} onClick={open}>
            {t('Import a file')}
          </Button>
        )}
      </FileChooser>
    </>
  );
  return (
    <>
      <Loaded query={status}>
        {({ providers, models, syncedAt }) => (
          <p>
            {syncedAt
              ? t('{models} models of {providers} providers, as of {time}.', {
                  models,
                  providers,
                  time: timeOf(syncedAt),
                })
              : t('It has not been synced yet. Until then, only prices that were entered are known.')}
          </p>
        )}
      </Loaded>
      <Problem error={sync.error} />
      <Form of={settings} locked={locked} onSubmit={submit} extra={extra}>
        <Field label={t('Address')} name="url" fills="catalogUrl" defaultValue={settings.catalogUrl} required />
        <Checkbox label={t('Sync once a day')} name="daily" defaultChecked={settings.catalogDaily} />
      </Form>
    </>
  );
}

export function ModelsPage(): ReactNode {
  const settings = useApi(routes.getSettings, {});
  const locked = !useIsAdmin();
  const cards = [
    [Roles, t('The team’s models'), t('A workspace or a session can choose others.')],
    [Aliases, t('Aliases'), t('Short names that work wherever a model is named.')],
    [Catalog, t('Catalog'), t('What models can do and what they cost.')],
  ] as const;
  return cards.map(([Content, title, about]) => (
    <Card key={title} title={title} about={about} lock={locked && t('Set by admins')}>
      <Loaded query={settings}>{(data) => <Content settings={data} locked={locked} />}</Loaded>
    </Card>
  ));
}
