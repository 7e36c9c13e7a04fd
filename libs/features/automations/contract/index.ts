export * from './github-apps.ts';
export * from './linked-accounts.ts';
export * from './presets.ts';
export * from './run-values.ts';
export * from './runs.ts';
export * from './schedules.ts';
export * from './slack.ts';
export * from './triggers.ts';
