export function median(numbers) {
  const sorted = Float64Array.from(numbers).sort();
  return sorted[sorted.length >> 1];
}

const shown = (value) => (typeof value === 'number' ? String(Number(value.toPrecision(3))) : (value ?? ''));

/** Prints rows that have the same fields, as a Markdown table. */
export function printTable(title, rows) {
  const names = Object.keys(rows[0]);
  const lines = [names, names.map(() => '---'), ...rows.map((row) => names.map((name) => shown(row[name])))];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}

/** Of several runs' figures, the median of each. */
export const medians = (runs) =>
  Object.fromEntries(Object.keys(runs[0]).map((name) => [name, median(runs.map((run) => run[name]))]));
