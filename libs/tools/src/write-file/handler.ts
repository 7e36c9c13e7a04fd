import { handler, ok, onlyTarget, plural } from '../handler.ts';
import { writeFileSpec } from './spec.ts';

export const writeFile = handler(writeFileSpec, async ({ path, content }, context) => {
  const bytes = Buffer.from(content);
  const isNew = await context.files.exclusively(() => context.files.write(onlyTarget(context), bytes));
  return ok(`${isNew ? 'Created' : 'Replaced'} ${path} (${plural(bytes.length, 'byte')}).`);
});
