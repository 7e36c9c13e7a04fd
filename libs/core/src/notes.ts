import type { DraftOf } from '@muster/contracts';

// What the core tells a model of things that happened to its session.

export const continuedNote = (workspace: string): string =>
  `[Muster] From here on, the conversation is in the workspace ${JSON.stringify(workspace)}. The files that were read or written before belong to another, and are out of reach.`;

export const TRY_AGAIN = '[Muster] The last turn failed, and the person asks you to try again.';

export const OUT_OF_STEPS =
  '[Muster] This turn has used all of its steps, so no more tools can run in it. Answer now from what you know: what is done, what is not, and what should happen next.';

export const OUTCOME_UNKNOWN =
  'The outcome is unknown: the process that was running this call stopped. It may have run wholly, partly or not at all, and it was not run again. Check its effects before you repeat it.';

const FINDINGS = {
  happened: 'it did happen, so do not repeat it',
  partly: 'it happened in part',
  not_happened: 'it did not happen',
};

export const callResolved = ({ name, target, finding, note }: DraftOf<'tool.resolved'>): string =>
  `[Muster] A person has looked into the ${name} call whose outcome was unknown (${JSON.stringify(target)}): ${FINDINGS[finding]}.${note ? ` They say: ${note}` : ''}`;

const NAMED_FILES = 30;

export function changesRestored({ direction, paths }: DraftOf<'changes.restored'>): string {
  const named =
    paths.slice(0, NAMED_FILES).join(', ') +
    (paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '');
  const what =
    direction === 'undo'
      ? 'has undone the changes that an earlier turn made to'
      : 'has brought back the undone changes to';
  return `[Muster] The person ${what} ${named}. Read a file again before you rely on it.`;
}
