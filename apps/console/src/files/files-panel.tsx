import { type FolderEntry, LIMITS, routes } from '@muster/api';
import type { Row } from '@muster/transcript';
import { ArrowLeft, ChevronRight, Download, File as FileIcon, Link2, RotateCw, Upload, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { client, hasStatus, refresh } from '../api/cache.ts';
import { ONLY_IF_NEW } from '../api/edits.ts';
import { useAction, usePages } from '../api/hooks.ts';
import { useChat, useFold } from '../chat/chat-context.ts';
import { IconButton } from '../ui/button.tsx';
import { Loaded, More } from '../ui/card.tsx';
import { confirm } from '../ui/confirm.tsx';
import { FileChooser } from '../ui/file-chooser.tsx';
import { size } from '../words/format.ts';
import { t } from '../words/t.ts';
import { FileHistory } from './file-history.tsx';
import { FileView } from './file-view.tsx';

type Show = (path: string | null) => void;

function Entry({
  entry: { name, kind, bytes },
  path,
  onShow,
}: {
  entry: FolderEntry;
  path: string;
  onShow: Show;
}): ReactNode {
  const [isOpen, toggle] = useFold(`folder ${path}`, false);
  const isFolder = kind === 'folder';
  return (
    <li>
      <button
        type="button"
        className="nav-link"
        aria-expanded={isFolder ? isOpen : undefined}
        onClick={isFolder ? toggle : () => onShow(path)}
      >
        {isFolder ? <ChevronRight className="chevron" /> : kind === 'link' ? <Link2 /> : <FileIcon />}
        <span className="grow clipped">{name}</span>
        {bytes !== null && <span className="muted small">{size(bytes)}</span>}
      </button>
      {isOpen && <Folder prefix={`${path}/`} onShow={onShow} />}
    </li>
  );
}

function Folder({ prefix, onShow }: { prefix: string; onShow: Show }): ReactNode {
  const entries = usePages(routes.listFolder, {
    params: { id: useChat().id },
    query: { path: prefix || '.', limit: 300 },
  });
  return (
    <div className="folder">
      <Loaded query={entries}>
        {(all) =>
          all.length ? (
            <ul>
              {all
                .filter(({ name }) => name !== '.git')
                .map((entry) => (
                  <Entry key={entry.name} entry={entry} path={prefix + entry.name} onShow={onShow} />
                ))}
            </ul>
          ) : (
            <p className="muted small hint">
              {prefix ? t('This folder is empty.') : t('No files yet. Upload some, or ask the agent to make them.')}
            </p>
          )
        }
      </Loaded>
      <More query={entries} />
    </div>
  );
}

function UploadButton(): ReactNode {
  const { id } = useChat();
  const upload = useAction(async (files: File[]) => {
    for (const file of files) {
      const { name } = file;
      if (file.size > LIMITS.fileBytes)
        throw new Error(t('{name} is larger than {size}.', { name, size: size(LIMITS.fileBytes) }));
      const input = { params: { id, path: name }, body: new Uint8Array(await file.arrayBuffer()) };
      await client.call(routes.putFile, { ...input, headers: ONLY_IF_NEW }).catch(async (error) => {
        if (!hasStatus(error, 412)) throw error;
        if (await confirm({ title: t('Replace this file?'), text: name, action: t('Overwrite') }))
          await client.call(routes.putFile, input);
      });
    }
  });
  return (
    <FileChooser onFiles={upload.mutate}>
      {(open) => <IconButton icon={Upload} label={t('Upload files')} busy={upload.isPending} onClick={open} />}
    </FileChooser>
  );
}

/** The working copy as a tree, or with a path, that file. A folder's path ends in a slash. */
export function FilesPanel({ path, rows, onShow }: { path: string; rows: readonly Row[]; onShow: Show }): ReactNode {
  const { id, canWrite } = useChat();
  const isFile = path !== '' && !path.endsWith('/');
  return (
    <aside className="files" aria-label={t('Files')}>
      <header className="cluster unbroken">
        {path && <IconButton icon={ArrowLeft} label={t('All files')} onClick={() => onShow('')} />}
        <h2 className={`grow clipped ${path && 'mono'}`}>{path || t('Files')}</h2>
        {isFile && (
          <a
            className="button quiet square"
            download={path.split('/').at(-1)}
            href={client.urlOf(routes.getFile, { params: { id, path } })}
            aria-label={t('Download')}
            title={t('Download')}
          >
            <Download />
          </a>
        )}
        {!path && canWrite && <UploadButton />}
        <IconButton icon={RotateCw} label={t('Refresh')} onClick={() => refresh(routes.listFolder, routes.getFile)} />
        <IconButton icon={X} label={t('Close')} onClick={() => onShow(null)} />
      </header>
      {isFile && <FileHistory key={path} path={path} rows={rows} />}
      <div className="files-body">
        {isFile ? <FileView key={path} path={path} /> : <Folder prefix={path} onShow={onShow} />}
      </div>
    </aside>
  );
}
