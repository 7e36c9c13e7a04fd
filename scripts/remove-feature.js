// Deletes features, those that build on them, and their lines in the lists. Usage: remove-feature.js NAME…
import fs from 'node:fs';
import { join } from 'node:path';
import { eventsOf, optionalFeatures, withDependents } from './features.js';

const LISTS = ['apps/*/src/main.ts', 'libs/api/src/*.ts', 'libs/features/lists/*/index.ts'];
const REDUCER = 'libs/transcript/src/transcript.ts';

function edit(path, change) {
  const before = fs.readFileSync(path, 'utf8');
  const after = change(before);
  if (after !== before) fs.writeFileSync(path, after);
}

/** Takes out the imports from a feature, and the entries that name what was imported. */
function withoutEntries(list, feature) {
  const statement = new RegExp(`^(?:import|export) ([^;]*) from '@muster/features/${feature}/\\w+';\\n`, 'gm');
  const names = [...list.matchAll(statement)].flatMap(([, imported]) => imported.match(/\w+/g) ?? []);
  return names.reduce(
    (text, name) => text.replace(new RegExp(`\\s*(?:\\.\\.\\.)?\\b${name}\\b(?:\\(.*\\))?,?`, 'g'), ''),
    list.replace(statement, ''),
  );
}

/** Takes out an event's label in the reducer's switch, and its statements unless another label shares them. */
function withoutCase(reducer, type) {
  const cases = /((?:^ {6}case .*\n)+)(?:^ {8}.*\n)+(?: {6}\}\n)?/gm;
  return reducer.replace(cases, (whole, labels) => {
    const label = new RegExp(`^ {6}case '${RegExp.escape(type)}':.*\\n`, 'm');
    return labels.replace(label, '') ? whole.replace(label, '') : '';
  });
}

/** Returns the names of all that it has removed. */
export function removeFeatures(root, names) {
  const present = optionalFeatures(root);
  const unknown = names.find((name) => !present.includes(name));
  if (unknown || !names.length) throw new RangeError(`Name the features to remove, among: ${present.join(', ')}.`);
  const removed = withDependents(names).filter((name) => present.includes(name));
  const events = removed.flatMap((feature) => eventsOf(root, feature));
  for (const list of fs.globSync(LISTS, { cwd: root }))
    edit(join(root, list), (text) => removed.reduce(withoutEntries, text));
  edit(join(root, REDUCER), (text) => events.reduce(withoutCase, text));
  for (const feature of removed) fs.rmSync(join(root, 'libs/features', feature), { recursive: true });
  return removed;
}

if (import.meta.main) {
  try {
    console.log(`Removed ${removeFeatures('.', process.argv.slice(2)).join(', ')}.`);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    console.error(error.message);
    process.exitCode = 2;
  }
}
