import type { ToolOutput } from '@muster/contracts';
import { type DocumentText, toolOutput } from '@muster/contracts';
import { findUser } from '@muster/db';
import { fitting, replyOf, storeTool } from '@muster/worker-kit';
import type { z } from 'zod';
import { citationOf, DocumentName } from '../contract/values.ts';
import { type CollectionHead, collectionsIn, createCollection, searchCollections } from '../queries/collections.ts';
import { saveDocument } from '../queries/documents.ts';
import { passageBlocks } from '../rules/passages.ts';
import { knowledgeRpc } from '../rules/runner-rpc.ts';
import { ingestDocumentSpec, searchKnowledgeSpec } from '../tools/spec.ts';
import type { KnowledgeContext } from './context.ts';

const isNamed = ({ name }: CollectionHead, wanted: string): boolean => name.toLowerCase() === wanted.toLowerCase();

export const searchKnowledge = storeTool(
  searchKnowledgeSpec,
  async ({ query, collection, limit = 5 }, context: KnowledgeContext) => {
    const { services, claim, searchFor, turn, call, cancel } = context;
    const all = await collectionsIn(services.db, claim.copy.workspaceId);
    const wanted = all.filter((one) => isNamed(one, collection ?? one.name));
    const known = `The collections are: ${all.map(({ name }) => name).join(', ') || 'none'}.`;
    if (collection && !wanted.length) return toolOutput('error', `There is no collection ${collection}. ${known}`);
    const { items, problem } = await searchCollections(services.db, wanted, searchFor(turn, [query], cancel));
    const passages = fitting(items.slice(0, limit), call);
    const text = passageBlocks(passages) || `Nothing matches. ${known}`;
    return toolOutput('ok', problem ? `${text}\n\n[Only keywords were searched.]` : text, {
      passages: passages.map((passage) => ({ source: citationOf(passage), text: passage.text })),
    });
  },
);

async function readDocumentText(
  path: string,
  encoding: string | undefined,
  { runners, call, cancel }: KnowledgeContext,
): Promise<DocumentText> {
  const fields = { ...runners.fieldsOf(call), path, encoding, targets: [...call.targets] };
  return replyOf(await runners.ask(knowledgeRpc.readDocument, (copy) => ({ copy, ...fields }), cancel));
}

async function ingest(
  args: z.output<typeof ingestDocumentSpec.arguments>,
  context: KnowledgeContext,
): Promise<ToolOutput> {
  const { services, claim, runners, turn } = context;
  const { db } = services;
  const { path = '', team } = args;
  const workspaceId = team ? null : claim.copy.workspaceId;
  if (team && (await findUser(db, turn.userId))?.role !== 'admin')
    return toolOutput('error', "Only an admin may add to the team's collections.");
  const name = DocumentName.safeParse(args.name ?? path.replace(/^(\/workspace|\.|\/session\/.*)\//, '')).data;
  if (!name) return toolOutput('error', 'That path cannot name a document. Give a name.');
  const file = args.text ? undefined : await readDocumentText(path, args.encoding, context);
  const text = (await runners.masker()).mask(args.text ?? file?.text ?? '');
  if (!text.trim()) return toolOutput('error', `${name} holds no text.`);
  const collection =
    (await collectionsIn(db, workspaceId)).find(
      (one) => one.workspaceId === workspaceId && isNamed(one, args.collection),
    ) ?? (await createCollection(db, workspaceId, { name: args.collection }));
  const { passages } = await saveDocument(db, collection, { name, text }, turn.userId);
  const guess = file?.encodingGuessed
    ? ` It was read as ${file.encoding}, which is a guess. If read_file shows it wrong, add it again with its encoding.`
    : '';
  return toolOutput(
    'ok',
    `${name} is in the collection ${collection.name}, as ${passages} passage${passages > 1 ? 's' : ''}.${guess}`,
    { document: name, collection: collection.name, passages },
  );
}

export const ingestDocument = storeTool(
  ingestDocumentSpec,
  ingest,
  async ({ team }) => `Everyone in the ${team ? 'team' : 'workspace'} could read this document, also after an undo.`,
);
