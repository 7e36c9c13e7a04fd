import { type Collection, routes } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { client } from '../api/cache.ts';
import type { Save } from '../api/edits.ts';
import { useAction, useApi, usePages } from '../api/hooks.ts';
import { POLL_MS, useWorkspace } from '../api/lists.ts';
import { useIsAdmin } from '../api/me.ts';
import { SearchBox } from '../memory/search.tsx';
import { Button } from '../ui/button.tsx';
import { Card, Empty, Item, Loaded, More } from '../ui/card.tsx';
import { confirm } from '../ui/confirm.tsx';
import { Checkbox, Field, Form, type FormValues } from '../ui/form.tsx';
import { ago } from '../words/format.ts';
import { t, tn } from '../words/t.ts';
import { AddDocumentsDialog, DocumentDialog } from './documents.tsx';
import { FoundPassages } from './passages.tsx';

interface Props {
  collection: Collection;
  mayChange: boolean;
}

export function factsOf({ documents, autoRecall, embedding, embeddingProblem }: Collection): string {
  const search = {
    off: t('searched by keywords'),
    under_way: t('being embedded'),
    done: t('searched by keywords and meaning'),
  };
  return [
    tn(documents, '1 document', '{n} documents'),
    autoRecall && t('recalled automatically'),
    search[embedding],
    embeddingProblem,
  ]
    .filter(Boolean)
    .join(' · ');
}

function Documents({ collectionId }: { collectionId: string }): ReactNode {
  const query = usePages(routes.listDocuments, { params: { collectionId } });
  return (
    <>
      {query.data?.length === 0 && <Empty>{t('It has no documents yet.')}</Empty>}
      <Loaded query={query}>
        {(documents) => (
          <ul className="items">
            {documents.map(({ id, name, passages, updatedAt }) => (
              <Item key={id} title={<Link href={`/knowledge/${collectionId}?document=${id}`}>{name}</Link>}>
                <span className="muted small">{`${tn(passages, '1 passage', '{n} passages')} · ${ago(updatedAt)}`}</span>
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
      <More query={query} />
    </>
  );
}

function Contents({ collection, mayChange }: Props): ReactNode {
  const [q, search] = useState('');
  const [isAdding, setAdding] = useState(false);
  const [address, setAddress] = useSearchParams();
  const collectionId = collection.id;
  const documentId = address.get('document');
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {t('Add documents')}
    </Button>
  );
  return (
    <Card title={collection.name} about={factsOf(collection)} actions={mayChange && add}>
      <SearchBox onSearch={search} />
      {q ? <FoundPassages q={q} collectionId={collectionId} /> : <Documents collectionId={collectionId} />}
      {isAdding && <AddDocumentsDialog collectionId={collectionId} onClose={() => setAdding(false)} />}
      {documentId && (
        <DocumentDialog
          {...{ collectionId, documentId, mayChange }}
          onClose={() => setAddress({}, { replace: true })}
        />
      )}
    </Card>
  );
}

function Settings({ collection, mayChange }: Props): ReactNode {
  const { id, name, autoRecall, floor } = collection;
  const params = { collectionId: id };
  const [, navigate] = useLocation();
  const remove = useAction(async () => {
    if (
      !(await confirm({
        title: t('Remove {name}?', { name }),
        text: t('Its documents go with it.'),
        action: t('Remove'),
      }))
    )
      return;
    await client.call(routes.deleteCollection, { params });
    navigate('/knowledge', { replace: true });
  });
  const submit = (entered: FormValues, save: Save): Promise<unknown> =>
    save(routes.updateCollection, {
      params,
      body: { name: entered.text('name'), autoRecall: entered.checked('auto'), floor: Number(entered.text('floor')) },
    });
  return (
    <Card title={t('Settings')}>
      <Form
        locked={!mayChange}
        of={collection}
        onSubmit={submit}
        extra={<Button onClick={() => remove.mutate()}>{t('Remove the collection')}</Button>}
      >
        <div className="pair">
          <Field label={t('Name')} name="name" defaultValue={name} required />
          <Field
            label={t('Least relevance to be recalled')}
            name="floor"
            type="number"
            min={0}
            max={1}
            step="any"
            defaultValue={floor}
            required
          />
        </div>
        <Checkbox
          label={t('Recall it automatically')}
          hint={t('Each message brings its best passages to the model. Without this, the model has to search.')}
          name="auto"
          defaultChecked={autoRecall}
        />
      </Form>
    </Card>
  );
}

export function CollectionPage({ collectionId }: { collectionId: string }): ReactNode {
  const query = useApi(routes.getCollection, { params: { collectionId } }, { refetchInterval: POLL_MS });
  const workspace = useWorkspace(query.data?.workspaceId ?? undefined);
  const isAdmin = useIsAdmin();
  const mayChange = workspace ? workspace.right !== 'read' : isAdmin;
  return (
    <Loaded query={query}>
      {(collection) => (
        <>
          <Contents collection={collection} mayChange={mayChange} />
          <Settings collection={collection} mayChange={mayChange} />
        </>
      )}
    </Loaded>
  );
}
