export * from './built-in.ts';
export * from './read-skill.ts';
export * from './standing.ts';
