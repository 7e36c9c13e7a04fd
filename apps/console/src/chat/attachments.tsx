import { type Attachment, routes } from '@muster/api';
import { EyeOff, File as FileIcon, FileX, FolderInput, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { client, hasCode } from '../api/cache.ts';
import { useAction, useAll } from '../api/hooks.ts';
import { guessNote } from '../files/encodings.ts';
import { IconButton } from '../ui/button.tsx';
import { confirm } from '../ui/confirm.tsx';
import { toast, toastProblem } from '../ui/toast.tsx';
import { size } from '../words/format.ts';
import { t } from '../words/t.ts';
import { useChat } from './chat-context.ts';
import { SavedImage, savedUrl } from './saved-files.tsx';

async function keep(id: string, attachment: Attachment, overwrite = false): Promise<void> {
  const { id: attachmentId, name } = attachment;
  try {
    const { path } = await client.call(routes.keepAttachment, { params: { id, attachmentId }, body: { overwrite } });
    toast(t('Saved to the workspace as {path}', { path }));
  } catch (error) {
    if (overwrite || !hasCode(error, 'conflict')) return toastProblem(error);
    const question = {
      title: t('Replace {name}?', { name }),
      text: t('The workspace already has a file of this name.'),
    };
    if (await confirm({ ...question, action: t('Replace') })) await keep(id, attachment, true);
  }
}

/** The files of a message that has been sent. */
export function Attachments({
  attachments,
  unseen,
}: {
  attachments: readonly Attachment[];
  unseen: readonly string[] | undefined;
}): ReactNode {
  const { id, canWrite } = useChat();
  const stored = useAll(routes.listAttachments, { params: { id } }, { staleTime: 0 });
  // A list from before this message was shown may be older than its files.
  const isGone = (one: Attachment): boolean =>
    stored.isFetchedAfterMount && stored.isSuccess && !stored.data.some((other) => other.id === one.id);
  const remove = useAction(async ({ id: attachmentId, name }: Attachment) => {
    const question = {
      title: t('Delete {name}?', { name }),
      text: t('The agent will no longer be able to open this file.'),
    };
    if (await confirm({ ...question, action: t('Delete') }))
      await client.call(routes.deleteAttachment, { params: { id, attachmentId } });
  });
  const images = attachments.flatMap((one) =>
    one.media?.kind === 'image' && !isGone(one) ? { ...one.media, name: one.name } : [],
  );
  return (
    <>
      {images.length > 0 && (
        <div className="cluster attached-images">
          {images.map(({ path, mediaType, name }) => (
            <SavedImage key={path} image={{ ref: path, mediaType }} name={name} />
          ))}
        </div>
      )}
      <ul className="attachments" aria-label={t('Attachments')}>
        {attachments.map((one) =>
          isGone(one) ? (
            <li key={one.id} className="attachment muted">
              <FileX />
              <span className="attachment-name">
                <bdi className="clipped">{one.name}</bdi>
                <small>{t('Deleted')}</small>
              </span>
            </li>
          ) : (
            <li key={one.id} className="attachment">
              <FileIcon className="muted" />
              <span className="attachment-name">
                <a className="clipped" download href={savedUrl(id, one.path)}>
                  <bdi>{one.name}</bdi>
                </a>
                <small className={one.problem ? 'warn' : 'muted'}>
                  {one.problem ? t('The model has only its path: {why}', { why: one.problem }) : size(one.size)}
                </small>
                {unseen?.includes(one.path) && (
                  <small className="warn">
                    <EyeOff /> {t('The model was not shown it, and has only its path.')}
                  </small>
                )}
                {one.encodingGuessed && <small className="warn">{guessNote(one.encoding)}</small>}
              </span>
              {canWrite && (
                <>
                  <IconButton
                    icon={FolderInput}
                    label={t('Save {name} to the workspace', { name: one.name })}
                    onClick={() => void keep(id, one)}
                  />
                  <IconButton
                    icon={Trash2}
                    label={t('Delete {name}', { name: one.name })}
                    onClick={() => remove.mutate(one)}
                  />
                </>
              )}
            </li>
          ),
        )}
      </ul>
    </>
  );
}
