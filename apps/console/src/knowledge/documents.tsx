import { routes } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../api/cache.ts';
import type { Save } from '../api/edits.ts';
import { useAction, useApi } from '../api/hooks.ts';
import { encodingOptions } from '../files/encodings.ts';
import { type Imported, ImportReport } from '../settings/extensions/owners.tsx';
import { Button } from '../ui/button.tsx';
import { Loaded } from '../ui/card.tsx';
import { confirm } from '../ui/confirm.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form, type FormValues, Lines, Select } from '../ui/form.tsx';
import { explain } from '../words/explain.ts';
import { t } from '../words/t.ts';
import { DocumentAdder } from './adding.ts';

interface Props {
  collectionId: string;
  onClose(): void;
}

export function AddDocumentsDialog({ collectionId, onClose }: Props): ReactNode {
  const [files, setFiles] = useState<File[]>([]);
  const [report, setReport] = useState<Imported>();
  async function submit(entered: FormValues): Promise<void> {
    const body = { name: entered.text('name'), text: entered.text('text') };
    if (files.length > 0 === Boolean(body.text)) throw new Error(t('Either choose a file or paste a text.'));
    const adder = new DocumentAdder(collectionId);
    const { imported, problems }: Imported = { imported: [], problems: [] };
    if (body.text) imported.push(await adder.addText(body.name, body.text));
    for (const file of files)
      await adder.addFile(file, entered.given('encoding')).then(
        (added) => imported.push(added),
        (error) => problems.push({ name: file.name, detail: explain(error) }),
      );
    if (problems.length || imported.some(({ warnings }) => warnings.length)) setReport({ imported, problems });
    else onClose();
  }
  return (
    <Dialog title={t('Add documents')} onClose={onClose}>
      <Form action={t('Add')} onSubmit={submit} extra={report && <Button onClick={onClose}>{t('Done')}</Button>}>
        <Field
          label={t('Files')}
          hint={t('Text, Markdown, HTML, PDF, .docx, .xlsx or .pptx.')}
          type="file"
          multiple
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
        />
        <Select label={t('Encoding')} name="encoding" options={encodingOptions()} />
        <Lines label={t('Or a text')} name="text" rows={6} />
        <Field label={t('Name of the text')} name="name" />
        {report && <ImportReport {...report} />}
      </Form>
    </Dialog>
  );
}

export function DocumentDialog({
  collectionId,
  documentId,
  mayChange,
  onClose,
}: Props & { documentId: string; mayChange: boolean }): ReactNode {
  const params = { collectionId, documentId };
  const query = useApi(routes.getDocument, { params }, { gcTime: 0 });
  const name = query.data?.name ?? '';
  const remove = useAction(async () => {
    if (
      !(await confirm({
        title: t('Remove {name}?', { name }),
        text: t('It will no longer be found.'),
        action: t('Remove'),
      }))
    )
      return;
    await client.call(routes.deleteDocument, { params });
    onClose();
  });
  const submit = (entered: FormValues, save: Save): Promise<void> =>
    save(routes.updateDocument, { params, body: { text: entered.exact('text') } }).then(onClose);
  return (
    <Dialog title={name || t('Loading')} shape="wide" onClose={onClose}>
      <Loaded query={query}>
        {({ text }) =>
          mayChange ? (
            <Form
              of={query.data}
              action={t('Save')}
              onSubmit={submit}
              extra={<Button onClick={() => remove.mutate()}>{t('Remove')}</Button>}
            >
              <Lines label={t('Text')} name="text" rows={22} defaultValue={text} required />
            </Form>
          ) : (
            <p className="wrapped mono">{text}</p>
          )
        }
      </Loaded>
    </Dialog>
  );
}
