import { encodeTextFile, readTextFile } from '../files/text-file.ts';
import { failure, handler, ok, onlyTarget, plural } from '../handler.ts';
import { applyEdit } from './apply-edit.ts';
import { editFileSpec } from './spec.ts';

const nonAscii = (text: string): string[] => text.match(/\P{ASCII}/gu) ?? [];

export const editFile = handler(editFileSpec, ({ path, edits }, context) =>
  context.files.exclusively(async () => {
    const target = onlyTarget(context);
    const file = await readTextFile(context.files, target);
    let { text } = file;
    let replacements = 0;
    for (const [index, edit] of edits.entries()) {
      const refuse = (problem: string) =>
        failure(
          `${edits.length > 1 ? `Edit ${index + 1} of ${edits.length}: ` : ''}${problem} ${path} was not changed.`,
        );
      if (
        file.encoding === 'latin1' &&
        nonAscii(edit.new_text).some((character) => !edit.old_text.includes(character))
      ) {
        return refuse('The file is not UTF-8 and its encoding is unknown, so new_text may add only ASCII.');
      }
      const edited = applyEdit(text, edit);
      if ('problem' in edited) return refuse(edited.problem);
      text = edited.text;
      replacements += edited.replacements;
    }
    if (text === file.text) return ok(`The edit changes nothing in ${path}.`);
    await context.files.write(target, encodeTextFile({ ...file, text }));
    return ok(`Edited ${path} (${plural(replacements, 'replacement')}).`);
  }),
);
