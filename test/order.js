import fs from 'node:fs';

// Other tests wait for its images.
const BUILDS_IMAGES = /\/test\/deployment\/compose\.test/;
const WAITS_LONGEST =
  /\/test\/(chaos|kubernetes|blobs\/moving|deployment\/upgrade|agents\/(opencode|presets)|console\/pages|programs\/running|forges\/whole-way|memory\/slow-embedder)/;
const STARTS_A_MUSTER = /\b(use(Shared)?Stack|useSeveralHosts|runChaos)\(/;
const STARTS_MANY_PROCESSES = /\/libs\/(workspace|tools)\/test\/|\/test\/(limits\/full-disk|outbound)/;

const rank = ({ path }) =>
  BUILDS_IMAGES.test(path) * 8e9 +
  WAITS_LONGEST.test(path) * 4e9 +
  STARTS_A_MUSTER.test(fs.readFileSync(path, 'utf8')) * 2e9 +
  STARTS_MANY_PROCESSES.test(path) * 1e9 +
  fs.statSync(path).size;

/** On a new machine jest begins with the largest files. The slowest are small, and would end the run alone. */
export default class SlowestFirst {
  sort = (tests) => tests.toSorted((a, b) => rank(b) - rank(a));
  cacheResults() {}
}
