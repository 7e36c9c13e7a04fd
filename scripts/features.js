// Which features may import which. check-imports.js enforces it, and remove-feature.js follows it.
import fs from 'node:fs';
import { join } from 'node:path';

/** Any feature may build on these, so they cannot be removed. They build on no other. */
export const PLATFORM = [
  'billing',
  'lists',
  'models',
  'notifications',
  'people',
  'permissions',
  'sessions',
  'workspaces',
];

/** The other features that one needs. It is removed along with any of them. */
export const BUILDS_ON = {
  automations: ['checks'],
  'chat-completions': ['roles'],
  knowledge: ['search'],
  memory: ['search'],
  subagents: ['checks'],
};

export const mayUse = (feature, other) =>
  feature === other || feature === 'lists' || PLATFORM.includes(other) || BUILDS_ON[feature]?.includes(other) === true;

export const optionalFeatures = (root) =>
  fs
    .globSync('*', { cwd: join(root, 'libs/features') })
    .filter((name) => !['node_modules', 'package.json', ...PLATFORM].includes(name))
    .sort();

/** These features, and all that build on one of them. */
export function withDependents(names) {
  const all = new Set(names);
  for (const name of all)
    for (const [feature, bases] of Object.entries(BUILDS_ON)) if (bases.includes(name)) all.add(feature);
  return [...all];
}

/** The types of the events that a feature declares. */
export const eventsOf = (root, feature) =>
  fs
    .globSync(`libs/features/${feature}/contract/*.ts`, { cwd: root })
    .flatMap((path) => [...fs.readFileSync(join(root, path), 'utf8').matchAll(/\bloggedEvent\(\s*'([^']+)'/g)])
    .map(([, type]) => type);
