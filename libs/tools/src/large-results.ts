import { isDiskFull, type ToolOutput } from '@muster/contracts';
import { nameFor } from './files/saved-files.ts';
import type { ToolContext } from './handler.ts';
import { cursorAt } from './read-file/cursor.ts';
import { clip } from './words.ts';

/** How much of a result a model gets at once. */
export const VIEW_CHARS = 40_000;
/** Room for line numbers and notes, in a result that its tool has already cut to size. */
const SLACK_CHARS = 4000;
/** The most that is saved of one result, and that read_file opens. */
export const SAVED_BYTES = 64 * 1024 * 1024;
/** Between records of several lines. */
export const RECORD_BREAK = '\n--\n';

/** The start of a text, ending after a record if it can, else after a line, else after a character. */
function headOf(text: string, maxChars: number): string {
  const head = clip(text, maxChars);
  const ends = [RECORD_BREAK, '\n'].map((mark) => head.lastIndexOf(mark) + mark.length);
  return head.slice(
    0,
    ends.find((end) => end > Math.max(maxChars / 4, RECORD_BREAK.length)),
  );
}

const linesIn = (text: string): number => text.split('\n').length;

/** Saves a text whole, and gives its start and the way to the rest. */
export async function startOf(
  text: string,
  maxChars: number,
  { saved, callId }: Pick<ToolContext, 'saved' | 'callId'>,
): Promise<{ text: string; ref?: string }> {
  const whole = text.toWellFormed();
  // The call has had its effect, so a full disk must not make it look failed.
  const ref = await saved
    .save('output', `${nameFor(callId)}.txt`, whole)
    .catch((error) => (isDiskFull(error) ? undefined : Promise.reject(error)));
  const head = headOf(whole, maxChars);
  const cursor = cursorAt({ line: linesIn(head), column: head.length - head.lastIndexOf('\n') - 1 }, whole);
  const rest = ref
    ? `Go on with read_file, path ${ref} and cursor "${cursor}".`
    : 'The rest is lost: the disk is full.';
  const note = `[There is more: ${linesIn(whole)} lines in all. ${rest}]`;
  return { text: `${head}${/(^|\n)$/.test(head) ? '' : '\n'}${note}`, ref };
}

export async function bounded(output: ToolOutput, context: ToolContext): Promise<ToolOutput> {
  if (output.model_text.length <= VIEW_CHARS + SLACK_CHARS) return output;
  const { text, ref } = await startOf(output.model_text, VIEW_CHARS, context);
  return {
    ...output,
    structured_content: output.structured_content && { ...output.structured_content, full_result_ref: ref },
    model_text: text,
  };
}
