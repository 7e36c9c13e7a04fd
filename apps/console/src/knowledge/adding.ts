import { type Document, KNOWLEDGE_LIMITS, routes } from '@muster/api';
import { client, hasStatus } from '../api/cache.ts';
import { ONLY_IF_NEW } from '../api/edits.ts';
import { guessNote } from '../files/encodings.ts';
import { confirm } from '../ui/confirm.tsx';
import { t } from '../words/t.ts';

type Send = (name: string, headers: Record<string, string>) => Promise<Document>;

const MOST_OF_ONE_NAME = 100;

/** A file that is sent again from the same dialog, as with another encoding, replaces only itself. */
const namesGiven = new WeakMap<File, string>();

const numbered = (name: string, n: number): string => name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
const unlessTaken = (error: unknown): undefined => {
  if (!hasStatus(error, 412)) throw error;
};

/** Adds documents to a collection. None takes the place of another unless the person says so. */
export class DocumentAdder {
  private readonly added = new Set<string>();

  constructor(private readonly collectionId: string) {}

  addText(name: string, text: string): Promise<{ name: string; warnings: string[] }> {
    const params = { collectionId: this.collectionId };
    return this.add(name, (name, headers) =>
      client.call(routes.createDocument, { params, body: { name, text }, headers }),
    );
  }

  async addFile(file: File, encoding: string | undefined): Promise<{ name: string; warnings: string[] }> {
    if (file.size > KNOWLEDGE_LIMITS.fileBytes)
      throw new Error(
        t('{name} is larger than {n} MiB.', { name: file.name, n: KNOWLEDGE_LIMITS.fileBytes / 2 ** 20 }),
      );
    const input = { params: { collectionId: this.collectionId }, body: new Uint8Array(await file.arrayBuffer()) };
    const send: Send = (name, headers) =>
      client.call(routes.uploadDocument, { ...input, query: { name, encoding }, headers });
    const added = await this.add(file.name, send, namesGiven.get(file));
    namesGiven.set(file, added.name);
    return added;
  }

  private async add(wanted: string, send: Send, own?: string): Promise<{ name: string; warnings: string[] }> {
    let document = await (own ? send(own, {}) : send(wanted, ONLY_IF_NEW).catch(unlessTaken));
    if (!document && !this.added.has(wanted) && (await mayReplace(wanted))) document = await send(wanted, {});
    for (let n = 2; !document && n <= MOST_OF_ONE_NAME; n++)
      document = await send(numbered(wanted, n), ONLY_IF_NEW).catch(unlessTaken);
    if (!document) throw new Error(t('“{name}” is there already. Edit it, or choose another name.', { name: wanted }));
    this.added.add(wanted);
    const { name, encoding, encodingGuessed } = document;
    const warnings = [
      name !== wanted.trim().normalize() && t('Another document is named {name}, so both were kept.', { name: wanted }),
      encodingGuessed && `${guessNote(encoding)} ${t('If that is wrong, choose the encoding and add it again.')}`,
    ];
    return { name, warnings: warnings.filter((warning) => typeof warning === 'string') };
  }
}

const mayReplace = (name: string): Promise<boolean> =>
  confirm({
    title: t('Replace {name}?', { name }),
    text: t('The collection has a document of this name.'),
    action: t('Replace'),
    otherwise: t('Keep both'),
  });
