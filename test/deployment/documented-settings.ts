import fs from 'node:fs';
import { SERVICES } from '@muster/api';

/** Each variable in a page's tables, with the services that read it. */
export function settingsIn(page, readersOf) {
  const rows = fs.readFileSync(page, 'utf8').match(/^\| `(MUSTER|OTEL|HTTPS)_.*/gm);
  return rows.flatMap((row) => {
    const cells = row.split('|').slice(1, -1);
    return cells[0].match(/[A-Z]+_\w+/g).map((name) => ({ name, readers: readersOf(cells, name) }));
  });
}

export function readersIn(cells, name) {
  // The second table has no such column.
  const text = cells.length === 4 ? cells[2] : name.includes('HEALTH') ? 'all' : 'gateway';
  return SERVICES.filter((service) => text.includes(service) !== /\ball\b/.test(text));
}
