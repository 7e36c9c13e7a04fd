export * from './events.ts';
export * from './mcp.ts';
export * from './owners.ts';
export * from './skill-files.ts';
export * from './skills.ts';
