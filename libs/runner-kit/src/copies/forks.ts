import { SupersededError } from '@muster/blobs';
import type { ForkPoint, PlacedCopy, Restored } from '@muster/contracts';
import { beganAt, type History, NOT_KEPT, type ScanState, shownPath, stateOf, type Tree } from '@muster/workspace';
import { branchFor } from '../git/sources.ts';
import type { LocalSavedFiles } from '../saved/local-saved-files.ts';
import type { Copies } from './copies.ts';
import { partly } from './marks.ts';
import { wholeOf } from './reduce.ts';
import { type Blueprint, isClone, type StoredCopy } from './stored-copy.ts';

export interface ForkRequest {
  copy: PlacedCopy;
  sessionId: string;
  forkId: string;
  /** Without one, the fork has the files as they are, and no turns. */
  point?: ForkPoint | undefined;
}

/** The files that a fork begins with, and the time before which its turns are. */
interface Start extends Pick<Blueprint, 'files' | 'commit'> {
  /** The same as scans see it. */
  state: ScanState;
  until: number;
}

async function startOf(
  history: History,
  point: ForkPoint | undefined,
  now: () => Promise<Omit<Start, 'until'>>,
): Promise<Start> {
  const left = point?.isAtTurn ? await history.stateAtFork(point) : undefined;
  const until = left?.until ?? Number.POSITIVE_INFINITY;
  if (!left?.tree || (left.tree === history.state()?.latest && !left.commit)) return { ...(await now()), until };
  return { files: left.tree, commit: left.commit, state: stateOf(left.tree), until };
}

async function unkeptIn({ store }: History, tree: Tree): Promise<string[]> {
  return [...(await store.list(tree))].flatMap(([path, { kind }]) => (kind === 'unkept' ? path : []));
}

/** A fork's home folder has only what a setup's result put there, so any other setup is due again. */
async function setupMarkFor(
  { marks, origin: { result }, history }: StoredCopy,
  { files, until }: Start,
): Promise<string> {
  const mark = await marks.read('setup');
  if (result?.keyAfter !== mark) return partly(mark);
  const isFromBefore =
    until < Number.POSITIVE_INFINITY &&
    result.added.length > 0 &&
    !(await history.store.grafts(files, result.added)).length;
  return isFromBefore ? partly(mark) : mark;
}

async function store(
  { copy, sessionId, forkId, point }: ForkRequest,
  from: StoredCopy,
  to: StoredCopy,
  start: Start,
): Promise<string[]> {
  const { history } = from;
  const { base, result } = from.origin;
  const records = (point?.inherited ?? []).flatMap(({ newTurnId, ...turn }) => {
    const record = history.recordOf({ ...turn, hasChanges: false });
    const isEarlier = ({ at }: { at: number }): boolean => at < start.until;
    return record
      ? {
          ...record,
          sessionId: forkId,
          turnId: newTurnId,
          spans: record.spans.filter(isEarlier),
          undos: record.undos.filter(isEarlier),
        }
      : [];
  });
  for (const record of point ? await history.shellRecordsOf(sessionId) : [])
    if (beganAt(record) < start.until) records.push({ ...record, sessionId: forkId });
  await history.copyTo(to.history, records, [start.files, start.state.latest, ...(base ? [base] : [])]);
  for (const mark of ['base', 'foreign'] as const)
    if (await from.marks.has(mark)) await to.marks.write(mark, await from.marks.read(mark));
  const setup = await setupMarkFor(from, start);
  await to.marks.write('setup', setup);
  // A session that has only talked has not been set up, and its fork may still make the result that others share.
  if (!setup && (await from.marks.has('fresh'))) await to.marks.write('fresh');

  const unkept = await unkeptIn(history, start.files);
  const { files, commit } = start;
  to.note({
    base,
    result,
    blueprint: { files, commit, branch: isClone(copy) ? branchFor(forkId) : undefined },
  });
  to.history.saveState({ ...start.state, unkept: [...new Set([...start.state.unkept, ...unkept])] });
  return unkept;
}

/** A fork begins as snapshots alone. Its files are made when it first uses them. */
export async function fork(request: ForkRequest, copies: Copies, saved: LocalSavedFiles): Promise<Restored> {
  const { copy, forkId } = request;
  // It has had no runner yet, unless this request is a late repeat.
  const claim = (): Promise<StoredCopy | undefined> =>
    copies
      .stored({ ...copy, id: forkId, generation: 0 })
      .catch((error) => (error instanceof SupersededError ? undefined : Promise.reject(error)));
  const to = await claim();
  const unkept = to && !to.history.state() ? await fill(to, request, copies, saved) : [];
  // While a large one is filled, it may be let go of as idle, and would then not be stored.
  if (await claim()) await copies.save(forkId);
  return { restored: [], skipped: unkept.map((path) => ({ path: shownPath(path), reason: NOT_KEPT })) };
}

async function fill(to: StoredCopy, request: ForkRequest, copies: Copies, saved: LocalSavedFiles): Promise<string[]> {
  const { copy, forkId, point } = request;
  const { confinement } = copies.services;
  await saved.copy(request.sessionId, forkId);

  const turns = [...(point?.inherited ?? []), ...(point?.later ?? [])];
  const stored = await copies.stored(copy);
  const blueprint = copy.source.kind === 'folder' ? undefined : stored.blueprint;
  const state = stored.history.state();
  if (blueprint && state)
    return store(
      request,
      stored,
      to,
      await startOf(stored.history, point, async () => ({ files: blueprint.files, commit: blueprint.commit, state })),
    );
  const opened = await copies.open(copy);
  await copies.historyOf(copy, turns);
  return opened.tracker.withSnapshot(async () => {
    const now = async (): Promise<Omit<Start, 'until'>> => ({
      files: (await wholeOf(opened, confinement)).tree,
      state: opened.scanner.state,
    });
    return store(request, opened.stored, to, await startOf(opened.stored.history, point, now));
  });
}
