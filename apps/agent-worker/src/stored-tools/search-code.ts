import { type CodeFile, KNOWLEDGE_LIMITS, runnerRpc, toolOutput } from '@muster/contracts';
import { inWorkspace } from '@muster/policy';
import {
  codeShelf,
  forgetCode,
  type IndexedCode,
  indexCode,
  indexedCode,
  searchShelves,
  shelvesById,
  versionOf,
} from '@muster/store';
import { searchCodeSpec } from '@muster/tools/specs';
import { fitting, replyOf, type StoredContext, storedTool } from './tool.ts';

const INDEXING_MS = 20_000;
const FILES_AT_ONCE = 500;

/** Indexes the versions that no session has had before, for a while at most. Returns how many it left. */
async function catchUp(
  missing: CodeFile[],
  { services, claim, runners, turn, call, cancel }: StoredContext,
): Promise<number> {
  const [shelf, until] = [codeShelf(claim.copy.workspaceId), performance.now() + INDEXING_MS];
  while (missing.length && performance.now() < until) {
    const fields = { ...runners.fieldsOf(call), names: missing.slice(0, FILES_AT_ONCE).map(({ name }) => name) };
    const read = replyOf(await runners.ask(runnerRpc.readCode, (copy) => ({ copy, ...fields }), cancel));
    const masker = await runners.masker();
    await indexCode(
      services.db,
      shelf,
      read.map((file) => ({ ...file, text: masker.mask(file.text) })),
      turn.userId,
    );
    missing.splice(0, read.length);
  }
  return missing.length;
}

/** The index also holds other sessions' files, and those that are hidden by now. Only what this call can see is searched. */
export const searchCode = storedTool(searchCodeSpec, async ({ query, path = '.', limit = 8 }, context) => {
  const { services, claim, runners, memories, turn, call, cancel } = context;
  const [{ db }, shelf, folder] = [services, codeShelf(claim.copy.workspaceId), inWorkspace(path)];
  if (folder === null) return toolOutput('error', `${path} is outside the workspace.`);
  const { files, isCut } = replyOf(
    await runners.ask(runnerRpc.listCode, (copy) => ({ copy, ...runners.fieldsOf(call) }), cancel),
  );
  const wanted = files.filter(({ name }) => !folder || `${name}/`.startsWith(`${folder}/`));

  const before = await indexedCode(db, shelf.id);
  const [known, present] = [new Set(before.map(versionOf)), new Set(files.map(versionOf))];
  const missing = wanted.filter((file) => !known.has(versionOf(file)));
  const stale = before.filter((file) => file.isOld && !present.has(versionOf(file))).slice(0, FILES_AT_ONCE);
  if (stale.length)
    await forgetCode(
      db,
      shelf,
      stale.map(({ id }) => id),
    );
  const isCurrent = !missing.length;
  const left = await catchUp(missing, context);

  const versions = new Set(wanted.map(versionOf));
  const { seen = [], other = [] } = Object.groupBy(
    isCurrent ? before : await indexedCode(db, shelf.id),
    (file: IndexedCode) => (versions.has(versionOf(file)) ? 'seen' : 'other'),
  );
  const search = { ...memories.searchFor(turn, [query], cancel), without: other.map(({ id }) => id) };
  const { items } = await searchShelves(db, await shelvesById(db, [shelf.id]), search);
  const names = new Map(seen.map(({ id, name }) => [id, name]));
  const all = items.flatMap(({ sourceId, fromLine, toLine, text }) =>
    names.has(sourceId) ? { path: names.get(sourceId), from_line: fromLine, to_line: toLine, text } : [],
  );
  const matches = fitting(all.slice(0, limit), call);
  const blocks = [
    ...(matches.length
      ? matches.map((one) => `${one.path}:${one.from_line}-${one.to_line}\n${one.text}`)
      : ['Nothing matches.']),
    ...(left ? [`[${left} files are not indexed yet. Another search goes on with them.]`] : []),
    ...(isCut ? [`[Only the first ${KNOWLEDGE_LIMITS.codeFiles} files are indexed. grep searches them all.]`] : []),
  ];
  return toolOutput('ok', blocks.join('\n\n'), { matches, unindexed: left });
});
