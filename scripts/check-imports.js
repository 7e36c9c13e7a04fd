// Enforces the direction of imports that docs/explanation/architecture.md describes. Usage: check-imports.js [ROOT]
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { eventsOf, mayUse, optionalFeatures } from './features.js';

/** A package imports only from the lines above its own. */
const LAYERS = [
  ['contracts', 'prompts'],
  ['dialects'],
  ['policy', 'metering', 'models'],
  ['core', 'search'],
  ['secrets', 'outbound'],
  ['blobs'],
  ['providers', 'sandbox', 'db', 'bus', 'bash', 'mcp', 'forges'],
  ['workspace', 'installer'],
  ['tools'],
  ['service-kit'],
  ['gateway-kit', 'worker-kit', 'runner-kit'],
  ['features'],
  ['api'],
  ['transcript'],
  ['client'],
  ['testkit'],
  ['gateway', 'agent-worker', 'tool-runner', 'scheduler', 'ledger', 'cli', 'console'],
];
const PURE_PACKAGES = [
  'contracts',
  'dialects',
  'policy',
  'metering',
  'models',
  'core',
  'search',
  'prompts',
  'api',
  'transcript',
];
const PURE_LIBRARIES = [
  'zod',
  'ipaddr.js',
  'picomatch',
  'lru-cache',
  'decimal.js',
  'croner',
  'cronstrue',
  'yaml',
  'marked',
  'stemmer',
  'fastest-levenshtein',
];
const PUBLIC_PACKAGES = ['api', 'transcript', 'client'];

/** The parts of a feature, each with the other parts that it may import, of its own feature or of another. */
const PURE_PARTS = ['contract', 'rules', 'tools', 'loop'];
const PARTS = {
  contract: [],
  rules: ['contract'],
  tools: ['contract', 'rules'],
  loop: ['contract', 'rules', 'tools'],
  queries: ['contract', 'rules', 'tools'],
  gateway: [...PURE_PARTS, 'queries'],
  worker: [...PURE_PARTS, 'queries'],
  scheduler: [...PURE_PARTS, 'queries'],
  ledger: [...PURE_PARTS, 'queries'],
  runner: ['contract', 'rules', 'tools'],
};
/** The part that a package counts as. */
const PART_OF = {
  api: 'contract',
  cli: 'queries',
  gateway: 'gateway',
  'gateway-kit': 'gateway',
  'agent-worker': 'worker',
  'worker-kit': 'worker',
  'tool-runner': 'runner',
  'runner-kit': 'runner',
  scheduler: 'scheduler',
  ledger: 'ledger',
};
const NEST_FILE = /\.(controller|module)\.ts$|^libs\/(service|gateway)-kit\/|^apps\/[^/]+\/src\/main\.ts$/;
const IMPORT = /(?:^(?:import|export)\b[^;']*?\bfrom\s+|^import\s+|\bimport\()'([^']+)'/gm;
const NOT_A_BASE = 'is of a feature that must stay removable (see scripts/features.js)';

const root = resolve(process.argv[2] ?? '.');
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));

function placeOf(path) {
  const [, name, feature, part] = path.split('/');
  return name === 'features' ? { name, feature, part } : { name, part: PART_OF[name] };
}

/** The file that a specifier names, if it is one of the project's. */
function targetOf(path, specifier) {
  if (specifier.startsWith('.')) return join(dirname(path), specifier);
  if (!specifier.startsWith('@muster/')) return undefined;
  const [, name, ...rest] = specifier.split('/');
  if (name === 'features') return join('libs/features', ...rest, 'index.ts');
  const manifest = join(root, 'libs', name, 'package.json');
  const exported = fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, 'utf8')).exports;
  return join('libs', name, exported?.[['.', ...rest].join('/')] ?? 'src/index.ts');
}

function faultOfOwn(from, to, specifier, isPure) {
  const isRelative = specifier.startsWith('.');
  if (isRelative && to.name !== from.name) return 'reaches out of its package';
  if (isRelative && to.feature !== from.feature) return 'reaches out of its feature, past the entry points';
  if (from.feature && to.feature && !mayUse(from.feature, to.feature)) return NOT_A_BASE;
  // These rest only on the features' contracts, so a feature's routes may use them as any client does.
  const usesPublicApi = from.feature && from.part === 'gateway' && ['transcript', 'client'].includes(to.name);
  if (to.name !== from.name && layerOf(to.name) >= layerOf(from.name) && !usesPublicApi)
    return 'does not point downwards';
  if (to.name === 'testkit' && from.name !== 'testkit') return 'is for tests only';
  if (from.name === 'console' && !isRelative && !PUBLIC_PACKAGES.includes(to.name))
    return 'is not part of the public API';
  const isOtherPart = to.part && to.name !== 'api' && to.part !== from.part && !PARTS[from.part]?.includes(to.part);
  if (isOtherPart || (from.part === 'runner' && /^@muster\/(db|providers|.*database)/.test(specifier)))
    return `is not for ${from.part ?? from.name}`;
  const isAlsoPure = PURE_PACKAGES.includes(to.name) || PURE_PARTS.includes(to.part) || specifier.endsWith('/specs');
  return isPure && !isAlsoPure && 'could do I/O in code that only decides';
}

function faultOf(path, specifier, target) {
  const from = placeOf(path);
  const isPure = PURE_PACKAGES.includes(from.name) || PURE_PARTS.includes(from.part);
  if (target) return faultOfOwn(from, placeOf(target), specifier, isPure);
  if (specifier.startsWith('@nestjs/')) return !NEST_FILE.test(path) && 'belongs in controllers, modules and the kits';
  const mayDoIo = isBuiltin(specifier) || !PURE_LIBRARIES.includes(specifier.split('/')[0]);
  return isPure && mayDoIo && 'could do I/O in code that only decides';
}

/** One cycle for each import that closes one. Imports of types count. */
function cyclesIn(imports) {
  const cycles = [];
  const visited = new Set();
  const visit = (path, trail) => {
    if (trail.includes(path)) cycles.push([...trail.slice(trail.indexOf(path)), path]);
    if (visited.has(path)) return;
    visited.add(path);
    for (const next of imports.get(path) ?? []) visit(next, [...trail, path]);
  };
  for (const path of imports.keys()) visit(path, []);
  return cycles;
}

const files = fs
  .globSync(['{apps,libs}/*/src/**/*.{ts,tsx}', 'libs/features/*/*/**/*.ts'], {
    cwd: root,
    exclude: ['**/node_modules', '**/test', '**/*.test.ts'],
  })
  .sort();
const eventOwners = new Map(
  optionalFeatures(root).flatMap((feature) => eventsOf(root, feature).map((type) => [type, feature])),
);
const faults = [];
const imports = new Map();
for (const path of files) {
  const { name, feature, part } = placeOf(path);
  const source = fs.readFileSync(join(root, path), 'utf8');
  if (layerOf(name) < 0) faults.push(`${path}: ${name} is in no layer`);
  if (name === 'features' && !PARTS[part]) faults.push(`${path}: a feature has no part named ${part}`);
  // An event's type is known everywhere, so naming one needs no import.
  for (const [, type] of feature ? source.matchAll(/'(\w+\.\w+)'/g) : [])
    if (!mayUse(feature, eventOwners.get(type) ?? feature)) faults.push(`${path}: the event ${type} ${NOT_A_BASE}`);
  imports.set(path, new Set());
  for (const [, specifier] of source.matchAll(IMPORT)) {
    const target = targetOf(path, specifier);
    const fault = faultOf(path, specifier, target);
    if (fault) faults.push(`${path}: '${specifier}' ${fault}`);
    else if (target) imports.get(path).add(target);
  }
}
faults.push(...cyclesIn(imports).map((cycle) => `A cycle: ${cycle.join(' → ')}`));
console.log(faults.length ? faults.join('\n') : `Imports point downwards, with no cycle, in ${files.length} files.`);
process.exitCode = faults.length ? 1 : 0;
