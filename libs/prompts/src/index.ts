export * from './front-matter.ts';
export * from './typed-command.ts';
