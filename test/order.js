import fs from 'node:fs';

const SLOW = [/\/test\/chaos\/crashes|\.long\.test/, /\/test\/(chaos|console|programs)\//];

const rank = ({ path }) => SLOW.filter((pattern) => pattern.test(path)).length * 1e9 + fs.statSync(path).size;

/** On a new machine jest begins with the largest files. The slowest are small, and would end the run alone. */
export default class SlowestFirst {
  sort = (tests) => tests.toSorted((a, b) => rank(b) - rank(a));
  cacheResults() {}
}
