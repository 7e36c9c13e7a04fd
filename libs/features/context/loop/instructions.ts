import type { DraftOf, Instructions } from '@muster/contracts';
import type { Feature, TurnContext, TurnState, UserMessage } from '@muster/core';
import { briefingOf, changeTurn, note, policyOf, sessionSlice, turnFailed, turnSlice } from '@muster/core';
import { admitted } from '../rules/admit-instructions.ts';

// The project's instruction files, such as AGENTS.md.

type Followed = DraftOf<'instructions.followed'>;
type Skipped = DraftOf<'instructions.skipped'>;
type FollowedFile = Pick<Instructions, 'folder' | 'path' | 'digest' | 'globs' | 'isOnRequest'>;

/** Those that the history holds, and the reasons that people have been told for leaving others out. */
const held = sessionSlice<{ files: readonly FollowedFile[]; told: readonly string[] }>('instructions', {
  files: [],
  told: [],
});
/** Those that the turn follows. */
const followed = turnSlice<{ files: readonly FollowedFile[] }>('instructions', { files: [] });

/** They are read before each turn. All others come with the work that they hold for. */
const holdsEverywhere = ({ folder, globs }: Pick<FollowedFile, 'folder' | 'globs'>): boolean => !folder && !globs;

const isSameScope = (a: FollowedFile, b: FollowedFile): boolean =>
  a.folder === b.folder && a.globs?.join() === b.globs?.join();
const isSameFile = (a: FollowedFile, b: FollowedFile): boolean => a.path === b.path && isSameScope(a, b);
const has = (files: readonly FollowedFile[], one: FollowedFile): boolean =>
  files.some((file) => isSameFile(file, one) && file.digest === one.digest);

/** Whether another file has the same text, and holds wherever this one does. */
const isRepeated = (one: FollowedFile, others: readonly FollowedFile[]): boolean =>
  others.some(
    (other) =>
      other.digest === one.digest &&
      (isSameScope(one, other) || (!other.globs && (!other.folder || `${one.folder}/`.startsWith(`${other.folder}/`)))),
  );

function noteFor(one: Instructions, earlier: readonly FollowedFile[]): string {
  const { folder, path, globs, importedBy, isOnRequest, text } = one;
  if (isOnRequest) return `[Muster] The project has a rule in ${path}. Read it if this fits your task: ${text}`;
  const from = importedBy ? `${path}, which ${importedBy} imports` : path;
  const work = [globs && `on ${globs.join(', ')}`, folder && `under ${folder}/`].filter(Boolean).join(' ');
  const twin = work && earlier.find(({ digest }) => digest === one.digest);
  if (twin) return `[Muster] The instructions from ${twin.path} also hold for work ${work}.`;
  const sentences = [
    work
      ? `For work ${work}, follow these instructions from ${from}.`
      : `Follow the project's instructions, from ${from}.`,
    folder && 'They win over those of the folders above it.',
    earlier.some((file) => isSameFile(file, one)) && 'They replace the earlier ones from that file.',
  ];
  return `[Muster] ${sentences.filter(Boolean).join(' ')}\n\n<instructions>\n${text}\n</instructions>`;
}

/** Each text once, unless it is for another place. */
function distinct(found: readonly Instructions[], known: readonly FollowedFile[]): Instructions[] {
  const kept: Instructions[] = [];
  for (const one of found.filter(({ text, problem }) => text && !problem))
    if (!isRepeated(one, [...known.filter((file) => !isSameFile(file, one)), ...kept])) kept.push(one);
  return kept;
}

/** Each file is logged once in a turn, unless a compaction takes it out, and its text only if the history does not hold it. */
function toFollow(state: TurnState, found: readonly Instructions[]): Followed[] {
  const { files } = held.of(state);
  return found.flatMap((one, at): Followed[] => {
    if (has(followed.of(state.turn).files, one) && has(files, one)) return [];
    const { folder, path, digest, globs, isOnRequest } = one;
    const text = has(files, one) ? undefined : noteFor(one, [...files, ...found.slice(0, at)]);
    return [{ type: 'instructions.followed', turnId: state.turn.id, folder, path, digest, globs, isOnRequest, text }];
  });
}

const keyOf = ({ path, reason }: Pick<Skipped, 'path' | 'reason'>): string => `${path} ${reason}`;

/** People are told once in a session. */
export function toSkip(
  state: TurnState,
  found: readonly Pick<Instructions, 'path' | 'importedBy' | 'problem'>[],
): Skipped[] {
  const all = found.flatMap(({ path, importedBy, problem: reason }): Skipped[] =>
    reason ? [{ type: 'instructions.skipped', turnId: state.turn.id, path, importedBy, reason }] : [],
  );
  const fresh = all.filter((one) => !held.of(state).told.includes(keyOf(one)));
  return [...new Map(fresh.map((one) => [keyOf(one), one])).values()];
}

function toTakeBack(state: TurnState, current: readonly Instructions[]): Followed[] {
  const removed = held
    .of(state)
    .files.filter((file) => holdsEverywhere(file) && !current.some((one) => isSameFile(one, file)))
    .map(({ path }) => path);
  if (!removed.length) return [];
  const text = `[Muster] The instructions that you were given from ${removed.join(', ')} no longer hold.`;
  return [{ type: 'instructions.followed', turnId: state.turn.id, folder: '', path: null, digest: '', removed, text }];
}

/** The workspace's own go before the person's words, in the order in which they were logged. */
function withNote(state: TurnState, { folder, globs, digest, text }: Followed): TurnState {
  if (text === undefined) return state;
  const { inputs } = state.turn;
  const at = holdsEverywhere({ folder, globs })
    ? inputs.findLastIndex(({ from }) => from?.kind === 'instructions' && !from.folder) + 1
    : inputs.length;
  const told: UserMessage = { ...note(text), from: { kind: 'instructions', folder, digest }, isReference: true };
  return changeTurn(state, { inputs: inputs.toSpliced(at, 0, told) });
}

function afterFollowed(state: TurnState, event: Followed): TurnState {
  const { folder, path, digest, globs, isOnRequest, removed } = event;
  const file = path === null ? undefined : { folder, path, digest, globs, isOnRequest };
  const isOutdated = (old: FollowedFile): boolean =>
    file ? isSameFile(old, file) : holdsEverywhere(old) && (removed?.includes(old.path) ?? true);
  const updated = ({ files }: { files: readonly FollowedFile[] }): { files: FollowedFile[] } => ({
    files: [...files.filter((old) => !isOutdated(old)), ...(file ? [file] : [])],
  });
  return held.set(followed.set(withNote(state, event), updated(followed.of(state.turn))), updated(held.of(state)));
}

/** A folder's instructions that a compaction has taken out are given again when work next reaches it. */
function afterCompaction(state: TurnState): TurnState {
  const left = [...state.history, ...state.turn.inputs].flatMap((message) =>
    message.role === 'user' && message.from?.kind === 'instructions' ? message.from : [],
  );
  const { files } = held.of(state);
  const isLeft = ({ folder, digest }: FollowedFile): boolean =>
    left.some((from) => from.folder === folder && from.digest === digest);
  // A note that only refers to another file's text is of no use without that.
  const lost = files.filter((file) => !isLeft(file)).map(({ digest }) => digest);
  return held.set(state, {
    files: files.filter((file) => isLeft(file) && (holdsEverywhere(file) || !lost.includes(file.digest))),
  });
}

const judged = async (context: TurnContext, found: readonly Instructions[]): Promise<Instructions[]> =>
  found.length ? admitted(found, await policyOf(context)) : [];

export const instructionsFeature: Feature = {
  reduceTurn(state, event) {
    if (event.type === 'instructions.followed') return afterFollowed(state, event);
    if (event.type === 'instructions.skipped') return held.set(state, { told: [...held.of(state).told, keyOf(event)] });
    return event.type === 'context.compacted' ? afterCompaction(state) : state;
  },

  isPinned: (state, { from }) =>
    from?.kind === 'instructions' &&
    !from.folder &&
    held.of(state).files.some((file) => holdsEverywhere(file) && file.digest === from.digest),

  async beforeModel(context) {
    const { state, turn } = context;
    const briefing = await briefingOf(context);
    if (!briefing) return undefined;
    if ('problem' in briefing)
      return {
        instead: true,
        events: [turnFailed(turn.id, { code: 'workspace_unavailable', detail: briefing.problem })],
      };
    const found = await judged(context, briefing.instructions);
    const current = distinct(found, []);
    return { events: [...toTakeBack(state, current), ...toFollow(state, current), ...toSkip(state, found)] };
  },

  async afterCalls(context, outcomes) {
    const { source, state } = context;
    if (source.isAutonomous) return [];
    const found = await judged(
      context,
      outcomes.flatMap(({ instructions = [] }) => instructions),
    );
    return [...toFollow(state, distinct(found, held.of(state).files)), ...toSkip(state, found)];
  },

  async finished({ turn }) {
    const paths = followed.of(turn).files.flatMap(({ path, isOnRequest }) => (isOnRequest ? [] : path));
    return paths.length ? { instructions: [...new Set(paths)] } : {};
  },
};
