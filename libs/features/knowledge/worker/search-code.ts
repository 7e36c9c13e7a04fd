import { toolOutput } from '@muster/contracts';
import { indexesById, searchIndexes } from '@muster/features/search/queries';
import { inWorkspace } from '@muster/policy';
import { patternsOf } from '@muster/search';
import { fitting, replyOf, storeTool } from '@muster/worker-kit';
import type { LikelyCode } from '../contract/values.ts';
import { codeIndexOf, keepIndexed, namesOfCode, versionOf, versionsOfCode } from '../queries/code.ts';
import { knowledgeRpc } from '../rules/runner-rpc.ts';
import { searchCodeSpec } from '../tools/spec.ts';
import type { KnowledgeContext } from './context.ts';

/** With the indexer's head start, it is all that a turn waits for indexing. */
const LIKELY_FILES_MS = 1500;
const MOST_ROUNDS = 5;
const STILL_INDEXING =
  '[The index is still being compared with the files. Any that it lacks were searched for the main words of the query only.]';

type Match = Omit<LikelyCode, 'digest'>;

/**
 * The index also has other sessions' versions, and files that are hidden by now. So the runner is asked about each file
 * that is found, and if too few hold, the search is repeated without the others.
 */
async function searchIndex(context: KnowledgeContext, query: string, folder: string, limit: number): Promise<Match[]> {
  const { services, claim, runners, searchFor, turn, call, cancel } = context;
  const { db } = services;
  const index = codeIndexOf(claim.copy.workspaceId);
  const search = { ...searchFor(turn, [query], cancel), under: folder };
  const without: string[] = [];
  for (let round = 1; ; round++) {
    const { items } = await searchIndexes(db, await indexesById(db, [index.id]), { ...search, without });
    if (!items.length) return [];
    const names = await namesOfCode(db, [...new Set(items.map(({ sourceId }) => sourceId))]);
    const fields = { ...runners.fieldsOf(call), names };
    const files = replyOf(await runners.ask(knowledgeRpc.checkCode, (copy) => ({ copy, ...fields }), cancel));
    const current = new Set(files.map(versionOf));
    const { seen = [], other = [] } = Object.groupBy(await versionsOfCode(db, index.id, names), (file) =>
      current.has(versionOf(file)) ? 'seen' : 'other',
    );
    const matches = items.flatMap((item) =>
      seen.filter(({ id }) => id === item.sourceId).map(({ name }) => ({ ...item, name })),
    );
    if (matches.length >= Math.min(limit, items.length) || round === MOST_ROUNDS) return matches;
    without.push(...other.map(({ id }) => id));
  }
}

/** The files that have the query's words are found by the runner and indexed first, so no search depends on the rest. */
export const searchCode = storeTool(
  searchCodeSpec,
  async ({ query, path = '.', limit = 8 }, context: KnowledgeContext) => {
    const { services, claim, runners, codeIndexer, turn, call, cancel } = context;
    const { db } = services;
    const relative = inWorkspace(path);
    if (relative === null) return toolOutput('error', `${path} is outside the workspace.`);
    const source = { copy: claim.copy, call: runners.fieldsOf(call), userId: turn.userId };
    const fields = { ...source.call, path, patterns: patternsOf(query) };
    const { folder, files } = replyOf(
      await runners.ask(knowledgeRpc.likelyCode, (copy) => ({ copy, ...fields }), cancel),
    );

    const indexable = files.flatMap(({ name, digest }) => (digest ? { name, digest } : []));
    await codeIndexer.indexNow(source, indexable, LIKELY_FILES_MS);
    const isComplete = await codeIndexer.catchUp({ ...source, path: folder });
    const missing = await keepIndexed(db, codeIndexOf(claim.copy.workspaceId).id, indexable);
    const all = await searchIndex(context, query, folder, limit);
    for (const [rank, file] of files.entries()) {
      if (!file.digest || missing.some(({ name }) => name === file.name)) all.splice(rank, 0, file);
      // The index knows only whole words.
      else if (!all.some(({ name }) => name === file.name)) all.push(file);
    }

    const matches = fitting(all.slice(0, limit), call).map(({ name, fromLine, toLine, text }) => ({
      path: name,
      from_line: fromLine,
      to_line: toLine,
      text,
    }));
    const blocks = matches.map((one) => `${one.path}:${one.from_line}-${one.to_line}\n${one.text}`);
    const text = [...(blocks.length ? blocks : ['Nothing matches.']), ...(isComplete ? [] : [STILL_INDEXING])];
    return toolOutput('ok', text.join('\n\n'), { matches, indexing: !isComplete });
  },
);
